//! The setting `sandbox`, or `sandbox(writable = "/path")`.

use proc_macro2::Ident;
use syn::LitStr;

use crate::errors::Errors;
use crate::syntax::grammar::Grammar;
use crate::syntax::setting::Setting;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Writable,
}

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "sandbox",
    once: &[],
    repeatable: &[("writable", Key::Writable)],
    hints: &[],
};

pub struct Sandbox {
    pub keyword: Ident,
    pub writable: Vec<LitStr>,
}

impl Sandbox {
    pub fn read(setting: &Setting, errors: &Errors) -> Self {
        let mut sandbox = Self {
            keyword: setting.name.clone(),
            writable: Vec::new(),
        };
        if setting.is_bare() {
            return sandbox;
        }
        let list = setting
            .list("writable = \"/var/cache/app\"", errors)
            .unwrap_or_default();
        for (key, inner) in GRAMMAR.read_nested(list, errors) {
            match key {
                Key::Writable => sandbox.writable.extend(inner.text(errors)),
            }
        }
        sandbox
    }
}
