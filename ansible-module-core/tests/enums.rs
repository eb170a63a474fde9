//! Enums as options: variants with fields, and one option out of several.

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};
use ansible_module_core::{ArgType, documentation, package};

/// Manage a banner.
#[derive(ModuleArgs, Debug)]
#[module(name = "banner", check_mode)]
struct Banner {
    /// Whether there is a banner.
    #[arg(default = "shown")]
    state: State,
    #[arg(flatten)]
    place: Place,
    #[arg(flatten)]
    expiry: Option<Expiry>,
}

#[derive(Choices, Debug)]
enum State {
    /// Show it.
    Shown {
        /// Its text.
        #[arg(alias = "message", env = "BANNER")]
        text: String,
        /// Its width.
        width: Option<u8>,
        /// How it appears.
        #[arg(default = "blinking")]
        effect: Effect,
    },
    /// Show it to those who know a word.
    Guarded {
        #[arg(env = "BANNER", alias = "message")]
        text: Option<String>,
        /// The word.
        word: Secret<String>,
        #[arg(flatten)]
        guard: Guard,
    },
    /// Hide it.
    Hidden,
}

#[derive(Choices, Debug)]
enum Effect {
    Plain,
    Blinking {
        /// Blinks a minute.
        rate: u8,
    },
}

#[derive(ModuleArgs, Debug)]
enum Guard {
    /// A user who guards it.
    User(String),
    /// A group that guards it.
    Group(String),
}

#[derive(ModuleArgs, Debug)]
enum Place {
    /// A terminal's number.
    #[arg(alias = "tty")]
    Terminal(u8),
    /// A service's name.
    Service(String),
}

#[derive(ModuleArgs, Debug)]
enum Expiry {
    /// Days until it goes.
    AfterDays(u16),
    /// The kind of event at which it goes.
    Type(String),
}

#[derive(ModuleOutput)]
struct Seen {
    /// The struct.
    debug: String,
    /// The struct as an action would pass it on.
    arguments: Value,
}

impl Module for Banner {
    type Output = Seen;

    fn run(self, ctx: &mut Context) -> Result<Seen> {
        ctx.warn("open-sesame is no secret unless a task says so");
        Ok(Seen {
            debug: format!("{:?} {:?} {:?}", self.state, self.place, self.expiry),
            arguments: self.to_arg(),
        })
    }
}

fn run(arguments: Value) -> TaskResult {
    Task::<Banner>::new(arguments).run()
}

#[track_caller]
fn seen(arguments: Value) -> String {
    let result = run(arguments);
    assert!(!result.failed(), "{result}");
    result["debug"].as_str().unwrap().to_owned()
}

#[test]
fn a_variant_gets_the_options_beside_it() {
    assert_eq!(
        seen(json!({"message": "hi", "width": "40", "rate": 3, "tty": "2", "type": "boot"})),
        r#"Shown { text: "hi", width: Some(40), effect: Blinking { rate: 3 } } Terminal(2) Some(Type("boot"))"#
    );
    assert_eq!(
        seen(json!({"state": "guarded", "word": "open-sesame", "group": "g", "service": "s"})),
        r#"Guarded { text: None, word: Secret(********), guard: Group("g") } Service("s") None"#
    );
}

#[test]
fn a_variants_field_takes_its_fallback() {
    let task =
        Task::<Banner>::new(json!({"effect": "plain", "service": "s"})).env("BANNER", "hello");
    assert!(task.run()["debug"].to_string().contains("hello"));
}

#[test]
fn the_options_of_another_variant_are_ignored_and_still_masked() {
    let result =
        run(json!({"state": "hidden", "text": "hi", "word": "open-sesame", "terminal": 1}));
    assert_eq!(result["debug"], json!("Hidden Terminal(1) None"));
    assert!(result.warnings()[0].starts_with("******** is"), "{result}");
}

#[test]
fn errors_are_pythons_and_a_null_is_missing() {
    let cases = [
        (
            json!({"terminal": 1, "rate": 1}),
            "state is shown but all of the following are missing: text",
        ),
        (
            json!({"terminal": 1, "text": null, "rate": 1}),
            "state is shown but all of the following are missing: text",
        ),
        (
            json!({"terminal": 1, "message": null, "rate": 1}),
            "state is shown but all of the following are missing: text",
        ),
        (
            json!({"terminal": 1, "text": "a"}),
            "effect is blinking but all of the following are missing: rate",
        ),
        (
            json!({"terminal": 1, "state": "guarded", "word": "open-sesame"}),
            "state is guarded but any of the following are missing: user, group",
        ),
        (
            json!({"state": "hidden"}),
            "one of the following is required: terminal, service",
        ),
        (
            json!({"state": "hidden", "terminal": null}),
            "one of the following is required: terminal, service",
        ),
        (
            json!({"terminal": 1, "service": "s"}),
            "parameters are mutually exclusive: terminal|service",
        ),
        (
            json!({"terminal": 1, "after_days": 1, "type": "t"}),
            "parameters are mutually exclusive: after_days|type",
        ),
        (
            json!({"terminal": 1, "text": "a", "rate": 256}),
            "argument 'rate' must be an integer from 0 to 255, got 256",
        ),
        (
            json!({"terminal": 256, "state": "hidden"}),
            "argument 'terminal' must be an integer from 0 to 255, got 256",
        ),
    ];
    for (arguments, message) in cases {
        assert_eq!(run(arguments).msg(), message);
    }
    let with_null = json!({"state": "hidden", "terminal": null, "service": "s", "type": null});
    assert_eq!(seen(with_null), r#"Hidden Service("s") None"#);
}

#[test]
fn the_struct_turns_back_into_flat_arguments() {
    let flat = json!({"state": "shown", "text": "a", "effect": "blinking", "rate": 2, "terminal": 1, "after_days": 9});
    assert_eq!(run(flat.clone())["arguments"], flat);
}

#[test]
fn the_documentation_says_when_each_option_applies() {
    let yaml = documentation::<Banner>(package!());
    assert!(!yaml.contains("required: true"), "{yaml}");
    for sentence in [
        "- Its text.\n        - Required with O(state=shown).\n        - Used with O(state=guarded).",
        "Give exactly one of O(terminal), O(service).",
        "Give at most one of O(after_days), O(type).",
    ] {
        assert!(yaml.contains(sentence), "{sentence} is not in {yaml}");
    }
}

#[test]
fn the_spec_has_pythons_constraints() {
    use ansible_module_core::__private::tool::Spec;

    let spec = Spec::from(Banner::DECL).to_python();
    let conditional = json!([
        ["state", "shown", ["text"]],
        ["state", "guarded", ["user", "group"], true],
        ["state", "guarded", ["word"]],
    ]);
    assert_eq!(spec["required_if"], conditional);
    assert_eq!(spec["required_one_of"], json!([["terminal", "service"]]));
    let exclusive = json!([
        ["user", "group"],
        ["terminal", "service"],
        ["after_days", "type"]
    ]);
    assert_eq!(spec["mutually_exclusive"], exclusive);
}
