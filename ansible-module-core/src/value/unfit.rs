//! Why a value does not fit a serde type: the place and the types, and never the value.

use std::fmt::{self, Display};

use serde_core::de::{self, Expected, Unexpected};

use super::{Value, python};

/// Shorter text could be part of any message by chance.
const MIN_QUOTE_LENGTH: usize = 4;

#[derive(Debug)]
pub struct Unfit {
    /// Such as `.users[2].name`.
    path: String,
    message: String,
    /// Whether the message is the type's own, and has yet to be searched for the value.
    may_quote: bool,
}

impl Unfit {
    fn new(message: String) -> Self {
        Self {
            path: String::new(),
            message,
            may_quote: false,
        }
    }

    pub fn in_item(mut self, index: usize) -> Self {
        self.path = format!("[{index}]{}", self.path);
        self
    }

    pub fn in_entry(mut self, key: &str) -> Self {
        self.path = format!(".{key}{}", self.path);
        self
    }

    /// Masks the value in a message that a type has worded itself.
    pub fn without_quotes_from(mut self, value: &Value) -> Self {
        if !self.may_quote {
            return self;
        }
        self.may_quote = false;
        value.for_each_scalar(&mut |scalar| {
            let text = python::to_text(scalar);
            if text.len() >= MIN_QUOTE_LENGTH {
                self.message = self.message.replace(&format!("{text:?}"), "\"********\"");
                self.message = self.message.replace(&text, "********");
            }
        });
        self
    }
}

impl de::Error for Unfit {
    fn custom<T: Display>(message: T) -> Self {
        Self {
            may_quote: true,
            ..Self::new(message.to_string())
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(format!("expected {expected}, found {}", kind(found)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = kind(found);
        Self::new(format!(
            "expected {expected}, found {found} that does not fit"
        ))
    }

    fn unknown_variant(_found: &str, expected: &'static [&'static str]) -> Self {
        Self::new(format!("expected one of {}", expected.join(", ")))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(format!("missing field `{name}`"))
    }
}

fn kind(found: Unexpected<'_>) -> &'static str {
    match found {
        Unexpected::Unit => "null",
        Unexpected::Bool(_) => "a boolean",
        Unexpected::Signed(_) | Unexpected::Unsigned(_) => "an integer",
        Unexpected::Float(_) => "a floating-point number",
        Unexpected::Char(_) | Unexpected::Str(_) | Unexpected::Bytes(_) => "text",
        Unexpected::Seq => "a list",
        Unexpected::Map => "a mapping",
        _ => "a value",
    }
}

impl Display for Unfit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            let path = self.path.strip_prefix('.').unwrap_or(&self.path);
            write!(out, "at {path}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Unfit {}
