//! The error for a value that Ansible's validation accepts and its Rust type does not.

use crate::validate::item::{self, Item, Position};
use crate::value::python;
use crate::{Dict, Error, Value};

/// A valid argument that its Rust type, or the author's own check, rejects.
pub struct Mismatch {
    problem: String,
    /// May quote the value, so it is dropped for a secret.
    detail: Option<String>,
    /// The options that lead to the value, innermost first.
    path: Vec<&'static str>,
    /// The items of lists of suboptions that lead to the value, outermost first.
    items: Vec<Item>,
    /// Whether the problem is with a struct as a whole, and not with one option.
    is_about_struct: bool,
}

impl Mismatch {
    /// `problem` continues the sentence "argument 'name' ..".
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            detail: None,
            path: Vec::new(),
            items: Vec::new(),
            is_about_struct: false,
        }
    }

    pub(crate) fn expected(what: &str, value: &Value) -> Self {
        Self {
            detail: Some(format!(", got {}", python::repr(value))),
            ..Self::new(format!("must be {what}"))
        }
    }

    pub(crate) fn invalid(error: impl std::fmt::Display) -> Self {
        Self {
            detail: Some(format!(": {error}")),
            ..Self::new("is not valid")
        }
    }

    /// The error of a struct's `validate` function, which is a sentence of its own.
    pub(crate) fn of_struct(error: &Error) -> Self {
        Self {
            is_about_struct: true,
            ..Self::new(error.to_string())
        }
    }

    pub(crate) fn without_detail(mut self) -> Self {
        self.detail = None;
        for item in &mut self.items {
            item.hide();
        }
        self
    }

    /// Notes the option that holds the value, on the way out of nested structs.
    pub(crate) fn inside(mut self, option: &'static str) -> Self {
        self.path.push(option);
        if let Some(outermost) = self.items.first_mut()
            && outermost.option.is_none()
        {
            outermost.option = Some(option.to_owned());
        }
        self
    }

    /// Notes the item that holds the value, on the way out of a list or a mapping.
    pub(crate) fn in_item(mut self, position: Position, key: Option<String>) -> Self {
        let item = Item {
            position,
            option: None,
            key,
        };
        self.items.insert(0, item);
        self
    }

    pub(crate) fn message(self) -> String {
        let problem = self.problem + &self.detail.unwrap_or_default();
        let items = item::describe(&self.items);
        if self.is_about_struct {
            return problem + &found_in(&self.path) + &items;
        }
        match self.path.split_first() {
            Some((option, parents)) => {
                format!("argument '{option}'{} {problem}{items}", found_in(parents))
            }
            None => format!("it {problem}{items}"),
        }
    }
}

/// Python's way to name the blocks of suboptions around an option. `parents` are innermost first.
fn found_in(parents: &[&str]) -> String {
    if parents.is_empty() {
        return String::new();
    }
    let outermost_first: Vec<&str> = parents.iter().rev().copied().collect();
    format!(" found in {}", outermost_first.join(" -> "))
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::msg(mismatch.message())
    }
}

/// The entries of a value that must be a mapping.
pub fn into_dict(value: Value) -> Result<Dict, Mismatch> {
    match value {
        Value::Dict(dict) => Ok(dict),
        _ => Err(Mismatch::new("must be a mapping")),
    }
}
