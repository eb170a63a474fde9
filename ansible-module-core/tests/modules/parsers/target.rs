//! What must hold for any input to the parsers that this crate has of its own.

use ansible_module_core::__private::tool::{
    Kind, Mode, Rules, coerce, parse_arguments, spec_from_python, validate,
};
use ansible_module_core::prelude::*;
use ansible_module_core::testing::Task;

pub fn exercise(input: &[u8]) {
    if let Ok(arguments) = parse_arguments(input) {
        let arguments = Value::Dict(arguments);
        json_round_trips(&arguments);
        validation_does_not_panic(&arguments);
    }
    let text = String::from_utf8_lossy(input);
    what_converts_also_converts_to_a_string(&text);
    a_secret_at_the_end_is_masked(&text);
}

fn json_round_trips(value: &Value) {
    let written = value.to_string();
    assert!(written.is_ascii(), "{written}");

    let read_back: Value = written.parse().unwrap();
    // As text, since NaN does not equal itself.
    assert_eq!(format!("{read_back:?}"), format!("{value:?}"));
}

/// The input serves as a spec, and its key `params` as the arguments.
fn validation_does_not_panic(input: &Value) {
    let Ok(spec) = spec_from_python(input) else {
        return;
    };
    let params = input["params"].as_dict().cloned().unwrap_or_default();
    let rules = Rules {
        mode: Mode::Task,
        ..Rules::EXAMPLE
    };
    validate(&spec, params, rules);
}

fn what_converts_also_converts_to_a_string(text: &str) {
    let env = |name: &str| match name {
        "A" => Some(b"a".to_vec()),
        _ => None,
    };
    let is_secret = false;
    for kind in [
        Kind::Dict,
        Kind::Int,
        Kind::Float,
        Kind::Bool,
        Kind::Bytes,
        Kind::Bits,
        Kind::Path,
    ] {
        // `~user` would ask the system about each made-up name.
        let mut value = Value::from(text.trim_start_matches('~'));
        if coerce(&mut value, kind, is_secret, &env).is_ok() {
            coerce(&mut value, Kind::Str, is_secret, &env).unwrap();
            assert!(value.as_str().is_some(), "{value:?}");
        }
    }
}

/// Show the text in a warning.
#[derive(ModuleArgs)]
#[module(name = "warn")]
struct Warn {
    /// What to show.
    text: String,
    /// What to mask.
    token: Secret<String>,
}

impl Module for Warn {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        ctx.warn(self.text);
        Ok(())
    }
}

fn a_secret_at_the_end_is_masked(text: &str) {
    let skipped = text.chars().count().saturating_sub(5);
    let token: String = text.chars().skip(skipped).collect();
    let arguments = Dict::new().with("text", text).with("token", &token);

    let result = Task::<Warn>::new(arguments).run();

    // A panic in a task becomes a failure.
    assert!(!result.failed(), "{result}");
    // Stars in the token could not be told from those of the mask.
    if !token.is_empty() && !token.contains('*') {
        let shown = result.warnings()[0];
        assert!(!shown.contains(&token), "{token:?} shows in {shown:?}");
    }
}
