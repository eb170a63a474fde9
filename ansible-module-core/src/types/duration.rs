//! A length of time as an option, a property or a result.

use std::time::Duration;

use super::from_output::{FromOutput, read_as_option};
use super::{ArgType, FileContents, Mismatch, OutputType};
use crate::declaration::{Kind, ReturnDecl, TypeDecl};
use crate::{Result, Value};

const EXPECTED: &str = "a number of seconds, or a duration such as 90s or 1h30m";

#[diagnostic::do_not_recommend]
impl ArgType for Duration {
    const TYPE: TypeDecl = TypeDecl {
        is_duration: true,
        ..TypeDecl::of(Kind::Raw)
    };

    fn from_arg(value: Value, _: &FileContents) -> Result<Self, Mismatch> {
        let duration = match &value {
            // To humantime that is months, and whoever writes `5M` may well mean minutes.
            Value::String(text) if text.contains('M') => {
                let expected = format!("{EXPECTED} (a capital M could be minutes or months)");
                return Err(Mismatch::expected(&expected, &value));
            }
            Value::String(text) => parse(text.trim()),
            other => other.as_f64().and_then(from_seconds),
        };
        duration.ok_or_else(|| Mismatch::expected(EXPECTED, &value))
    }

    /// In seconds, and as an integer where that is exact.
    fn to_arg(&self) -> Value {
        if self.subsec_nanos() == 0 {
            self.as_secs().into()
        } else {
            self.as_secs_f64().into()
        }
    }
}

fn parse(text: &str) -> Option<Duration> {
    match text.parse() {
        Ok(seconds) => from_seconds(seconds),
        Err(_) => humantime::parse_duration(text).ok(),
    }
}

fn from_seconds(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok()
}

#[diagnostic::do_not_recommend]
impl OutputType for Duration {
    const RETURN: ReturnDecl = ReturnDecl::of(Kind::Float);

    fn to_output(&self) -> Value {
        self.to_arg()
    }
}

#[diagnostic::do_not_recommend]
impl FromOutput for Duration {
    fn from_output(value: Value) -> Result<Self> {
        read_as_option(value)
    }
}
