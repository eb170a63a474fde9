//! Declarations that must compile, and what they then mean.

use std::collections::BTreeMap;
use std::time::Duration;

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

/// Log in.
#[derive(ModuleArgs)]
#[module(name = "login", check_mode)]
struct Login {
    /// How long the token lasts.
    #[arg(default = "1m")]
    token_ttl: Duration,
    /// How often it can be used.
    token_uses: Option<u64>,
    /// What it allows.
    token_policies: Option<Vec<String>>,
    /// How long a password is.
    password_length: Option<u8>,
}

#[derive(ModuleOutput)]
struct Token {
    /// The token.
    token: String,
    /// How long it lasts.
    lease: Duration,
}

impl Module for Login {
    type Output = Token;

    fn run(self, ctx: &mut Context) -> Result<Token> {
        let token = ctx.secret("fresh-token".to_owned());
        let output = Token {
            token: token.expose().clone(),
            lease: self.token_ttl,
        };
        ctx.set_fact("token", token.expose());
        ctx.keep_output(&output);
        if self.token_uses.is_some() || self.token_policies.is_some() {
            let error = Error::msg("no limits, please");
            return Err(error.with_field("exception", format!("with {}", token.expose())));
        }
        assert_ne!(self.password_length, Some(0));
        Ok(output)
    }
}

#[test]
fn a_duration_is_seconds_or_has_units() {
    let lease = |ttl: Value| Task::<Login>::new(Dict::new().with("token_ttl", ttl)).run();
    for (ttl, seconds) in [
        (json!(90), json!(90)),
        (json!(" 90 "), json!(90)),
        (json!("90s"), json!(90)),
        (json!("1h30m"), json!(5400)),
        (json!("1h 30min"), json!(5400)),
        (json!("2d"), json!(172800)),
        (json!("1.5h"), json!(5400)),
        (json!("250ms"), json!(0.25)),
        (json!(0.5), json!(0.5)),
        (json!(0), json!(0)),
    ] {
        assert_eq!(lease(ttl.clone())["lease"], seconds, "{ttl}");
    }
    for ttl in [
        json!(-1),
        json!("soon"),
        json!("5M"),
        json!(""),
        json!("1,5h"),
        json!("inf"),
        json!(true),
        json!([1]),
    ] {
        let message =
            "argument 'token_ttl' must be a number of seconds, or a duration such as 90s or 1h30m";
        assert!(lease(ttl.clone()).msg().starts_with(message), "{ttl}");
    }
    assert!(
        lease(json!("5M"))
            .msg()
            .contains("M could be minutes or months")
    );
    let page = ansible_module_core::documentation::<Login>(ansible_module_core::package!());
    assert!(page.contains("or a duration such as V(90s)"));
}

#[test]
fn a_test_can_see_what_would_be_registered() {
    let result = Task::<Login>::new(json!({"password_length": 8})).run();
    assert_eq!("VALUE_SPECIFIED_IN_NO_LOG_PARAMETER", result["token"]);
    assert_eq!("fresh-token", *result.registered("token"));
    assert_eq!(
        *result.registered("ansible_facts"),
        json!({"token": "fresh-token"})
    );
    assert!(result.warnings().is_empty(), "{result}");
}

#[test]
fn a_failed_task_returns_the_output_that_it_kept_masked() {
    let result = Task::<Login>::new(json!({"token_uses": 1, "_ansible_verbosity": 3})).run();
    assert_eq!(
        (result.msg(), &result["lease"]),
        ("no limits, please", &json!(60))
    );
    assert_eq!("with ********", result["exception"]);
    assert!(!result.to_string().contains("fresh-token"));
}

#[test]
fn a_value_has_what_serde_jsons_users_reach_for() {
    let value = ansible_module_core::json!({"id": u64::MAX, "count": 7, "debt": -1, "none": null});
    let numbers = ["id", "count", "debt"].map(|key| value[key].as_u64());
    assert_eq!(numbers, [Some(u64::MAX), Some(7), None]);
    assert_eq!(
        (value.get("none"), value.get("other")),
        (Some(&Value::Null), None)
    );
    assert!(value.as_object().is_some() && value.as_array().is_none());
    assert_eq!(json!([1]).as_array(), Some(&[json!(1)][..]));
    let object = Dict::new().with("b", 1).with("a", 2);
    assert!(object.keys().eq(["b", "a"]) && object.values().eq([&json!(1), &json!(2)]));
}
