//! How far a module supports check mode and diffs: `check_mode(..)` and `diff_mode(..)`.

use syn::LitStr;

use crate::errors::Errors;
use crate::syntax::grammar::Grammar;
use crate::syntax::setting::Setting;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Partial,
    None,
}

const CHECK_MODE: Grammar<Key> = Grammar {
    attribute: "check_mode",
    once: &[("partial", Key::Partial)],
    repeatable: &[],
    hints: &[
        ("none", "leave `check_mode` out"),
        ("full", "write `check_mode` alone"),
    ],
};

const DIFF_MODE: Grammar<Key> = Grammar {
    attribute: "diff_mode",
    once: &[("partial", Key::Partial), ("none", Key::None)],
    repeatable: &[],
    hints: &[("full", "that is the default, so leave `diff_mode` out")],
};

#[derive(Default)]
pub enum Support {
    #[default]
    Full,
    /// With the details.
    Partial(LitStr),
    None,
}

impl Support {
    /// `check_mode`, or `check_mode(partial = "..")`.
    pub fn of_check_mode(setting: &Setting, errors: &Errors) -> Self {
        if setting.is_list() {
            return Self::read(&CHECK_MODE, "partial = \"details\"", setting, errors);
        }
        setting.flag(errors);
        Self::Full
    }

    /// `diff_mode(none)`, or `diff_mode(partial = "..")`.
    pub fn of_diff_mode(setting: &Setting, errors: &Errors) -> Self {
        Self::read(&DIFF_MODE, "none", setting, errors)
    }

    fn read(grammar: &Grammar<Key>, example: &str, setting: &Setting, errors: &Errors) -> Self {
        let list = setting.list(example, errors).unwrap_or_default();
        match grammar.read_nested(list, errors).as_slice() {
            [] => Self::Full,
            [(Key::None, inner)] => {
                inner.flag(errors);
                Self::None
            }
            [(Key::Partial, inner)] => match inner.text(errors) {
                Some(details) => Self::Partial(details),
                None => Self::Full,
            },
            [_, (_, second), ..] => {
                errors.at(&second.name, "write `none` or `partial`, not both");
                Self::Full
            }
        }
    }
}
