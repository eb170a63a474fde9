//! Declarations that must compile, and what they then mean.

use std::collections::BTreeMap;

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

/// Show the arguments.
#[derive(ModuleArgs, Debug)]
#[module(name = "show", read_only)]
struct Show {
    /// Limits.
    #[arg(default = BTreeMap::<String, u32>::new(), alias = "quotas")]
    limits: BTreeMap<String, u32>,
    /// Token.
    token: Option<Secret<String>>,
}

#[derive(ModuleOutput)]
struct Shown {
    /// The arguments, backwards, so that masking cannot hide a leak.
    backwards: String,
}

impl Module for Show {
    type Output = Shown;

    fn run(self, _: &mut Context) -> Result<Shown> {
        let backwards = format!("{self:?}").chars().rev().collect();
        Ok(Shown { backwards })
    }
}

fn debug_text(arguments: Value) -> String {
    let result = Task::<Show>::new(arguments).run();
    result["backwards"]
        .as_str()
        .unwrap()
        .chars()
        .rev()
        .collect()
}

#[test]
fn a_default_may_have_a_comma_of_its_own() {
    assert_eq!(debug_text(json!({})), "Show { limits: {}, token: None }");
    assert!(debug_text(json!({"quotas": {"a": "1"}})).contains(r#"{"a": 1}"#));
}

#[test]
fn debug_shows_no_secret() {
    let text = debug_text(json!({"token": "correct-horse"}));
    assert_eq!(text, "Show { limits: {}, token: Some(Secret(********)) }");
}

#[test]
fn an_unquoted_boolean_for_a_string_draws_a_warning() {
    let result = Task::<Show>::new(json!({"token": false})).run();
    let warning = "Option token takes a string but was given a boolean, which loses its spelling";
    assert!(result.warnings()[0].starts_with(warning), "{result}");
}
