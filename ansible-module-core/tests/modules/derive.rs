//! Everything that a struct can declare, from arguments to Rust values.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::num::NonZeroU8;
use std::path::PathBuf;

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};
use ansible_module_core::{BitSize, ByteSize, CustomArg, JsonArg, JsonText, Parsed};

use crate::{assert_contains, assert_fails};

#[derive(Choices, Debug)]
enum Switch {
    #[choice(rename = "ON")]
    On,
    No,
    HTTPProxy,
}

#[derive(Choices, Debug)]
enum Version {
    Old = -1,
    New = 2,
}

#[derive(Debug)]
struct Even(u8);

impl CustomArg for Even {
    type Base = u8;

    fn from_base(number: u8) -> Result<Self> {
        if number.is_multiple_of(2) {
            Ok(Self(number))
        } else {
            Err(Error::msg(format!("{number} is odd")))
        }
    }

    fn to_base(&self) -> u8 {
        self.0
    }
}

#[derive(ModuleArgs, Debug)]
#[module(required_by(high => low), validate = Self::is_ordered)]
struct Range {
    /// Text.
    #[arg(default = 1)]
    low: u16,
    /// Text.
    #[arg(deprecated_alias("top", version = "2.0.0", collection = "a.b"))]
    high: Option<u16>,
}

impl Range {
    fn is_ordered(&self) -> Result<()> {
        match self.high {
            Some(high) if self.low > high => Err(Error::msg("low is above high")),
            _ => Ok(()),
        }
    }
}

#[derive(ModuleArgs, Debug)]
#[module(mutually_exclusive(r#type, self_))]
struct Shared {
    /// Text.
    r#type: Option<String>,
    /// Text.
    #[arg(rename = "self")]
    self_: Option<String>,
}

fn usual_zone() -> Option<String> {
    Some("west".into())
}

/// Text.
#[derive(ModuleArgs, Debug)]
#[module(name = "everything", required_if(switch = Switch::On, any(shared.r#type, address)))]
struct Everything {
    #[arg(flatten)]
    shared: Shared,
    /// Text.
    switch: Option<Switch>,
    /// Text.
    #[arg(default = [Version::New])]
    versions: Vec<Version>,
    /// Text.
    address: Option<IpAddr>,
    /// Text.
    parsed: Option<Parsed<NonZeroU8>>,
    /// Text.
    #[arg(default = 3)]
    keep: NonZeroU8,
    /// Text.
    #[arg(default = Even(2))]
    even: Even,
    /// Text.
    #[arg(default = [])]
    matrix: Vec<Vec<i8>>,
    /// Text.
    #[arg(default = {"a": true})]
    flags: BTreeMap<String, bool>,
    /// Text.
    #[arg(default)]
    ranges: BTreeMap<String, Vec<Range>>,
    /// Text.
    #[arg(apply_defaults)]
    range: Range,
    /// Text.
    #[arg(env = "ZONE", env = "REGION", fallback = usual_zone, context = {"note": [1]})]
    zone: String,
    /// Text.
    #[arg(default = "~/$ZONE")]
    path: PathBuf,
    /// Text.
    #[arg(default = "1.5K")]
    bytes: ByteSize,
    /// Text.
    bits: Option<BitSize>,
    /// Text.
    json: Option<JsonText>,
    /// Text.
    jsonarg: Option<JsonArg>,
    /// Text.
    ratio: Option<f32>,
    /// Text.
    #[arg(no_log)]
    pin: Option<u16>,
}

impl Module for Everything {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        ctx.set_fact("debug", format!("{self:?}"));
        Ok(())
    }
}

fn run(args: Value) -> TaskResult {
    Task::<Everything>::new(args).env("HOME", "/home/u").run()
}

/// Checks parts of the struct's `Debug` text.
#[track_caller]
fn assert_shows(result: &TaskResult, fields: &[&str]) {
    assert!(!result.failed(), "{result}");
    let debug = result["ansible_facts"]["debug"].as_str().unwrap();
    for field in fields {
        assert_contains(debug, field);
    }
}

#[test]
fn defaults_and_fallbacks_fill_the_struct() {
    let filled = [
        "versions: [New]",
        "even: Even(2)",
        "flags: {\"a\": true}",
        "range: Range { low: 1, high: None }",
        "ByteSize(1536)",
    ];
    assert_shows(&run(json!({})), &filled);
    assert_shows(
        &run(json!({})),
        &["zone: \"west\"", "path: \"/home/u/$ZONE\""],
    );
    assert_shows(
        &Task::<Everything>::new(json!({})).env("REGION", "").run(),
        &["zone: \"\""],
    );
}

#[test]
fn values_are_coerced_at_every_depth() {
    let result = run(json!({
        "self": 5, "switch": false, "versions": "-1,2", "address": "::1", "parsed": 7, "matrix": ["1,2", [3.0]],
        "flags": "a=no b=1", "ranges": {"x": ["low=2 top=3"]}, "bits": "1Kb", "json": {"é": [1]}, "jsonarg": " x ", "ratio": "0.1", "keep": "255",
    }));
    assert_shows(
        &result,
        &[
            "self_: Some(\"5\")",
            "Some(No)",
            "[Old, New]",
            "Some(::1)",
            "Parsed(7)",
            "keep: 255",
            "[[1, 2], [3]]",
        ],
    );
    assert_shows(
        &result,
        &[
            "{\"a\": false, \"b\": true}",
            "[Range { low: 2, high: Some(3) }]",
            "BitSize(1024)",
            "Some(0.1)",
        ],
    );
    assert_shows(
        &result,
        &[r#"JsonText("{\"\\u00e9\": [1]}")"#, "JsonArg(\"x\")"],
    );
    let message =
        "Alias 'ranges[x][0].top' is deprecated. See the module docs for more information";
    assert_eq!(
        result["deprecations"],
        json!([{"msg": message, "version": "2.0.0", "collection_name": "a.b"}])
    );
}

#[test]
fn errors_name_the_option() {
    for (args, message) in [
        (
            json!({"range": {"low": 70000}}),
            "argument 'low' found in range must be an integer from 0 to 65535, got 70000",
        ),
        (
            json!({"matrix": [[200]]}),
            "argument 'matrix' must be an integer from -128 to 127, got 200",
        ),
        (
            json!({"keep": 0}),
            "argument 'keep' must be an integer from 1 to 255, got 0",
        ),
        (
            json!({"pin": 70000}),
            "argument 'pin' must be an integer from 0 to 65535",
        ),
        (
            json!({"address": "here"}),
            "argument 'address' is not valid: invalid IP address syntax",
        ),
        (json!({"even": 3}), "argument 'even' is not valid: 3 is odd"),
        (
            json!({"ranges": {"x": [{"low": 5, "high": 4}]}}),
            "low is above high found in ranges (item 'x' of ranges; item 1)",
        ),
        (
            json!({"type": "a", "self": "b"}),
            "parameters are mutually exclusive: type|self",
        ),
        (
            json!({"switch": "ON"}),
            "switch is ON but any of the following are missing: type, address",
        ),
        (
            json!({"switch": "on"}),
            "value of switch must be one of: ON, no, http_proxy, got: on",
        ),
        (
            json!({"versions": [3]}),
            "value of versions must be one or more of: -1, 2. Got no match for: 3",
        ),
    ] {
        assert_eq!(run(args).msg(), message);
    }
    assert_fails(
        &run(json!({"flags": {"a": "perhaps"}})),
        "Elements value for option 'flags' is of type str",
    );
    assert_fails(
        &run(json!({"ratio": 1e300})),
        "argument 'ratio' must be a number from",
    );
}

#[test]
fn a_float_for_a_string_warns() {
    assert!(
        run(json!({"zone": 1.10})).warnings()[0]
            .starts_with("Option zone takes a string but was given a float")
    );
    assert!(run(json!({"zone": 1})).warnings().is_empty());
}

#[test]
fn the_documentation_is_available_from_rust() {
    let yaml = ansible_module_core::documentation::<Everything>(ansible_module_core::package!());
    assert_contains(
        &yaml,
        "      choices:\n        - \"ON\"\n        - \"no\"\n        - http_proxy\n",
    );
    assert_contains(
        &yaml,
        "The alias C(top) is deprecated, and will be removed in version 2.0.0.",
    );
}

#[test]
fn a_link_may_hold_parentheses() {
    /// Do nothing.
    ///
    /// See [the page](https://example.com/a_(b)).
    #[derive(ModuleArgs)]
    #[module(name = "linked")]
    struct Linked;

    impl Module for Linked {
        type Output = ();

        fn run(self, _: &mut Context) -> Result<()> {
            Ok(())
        }
    }

    let yaml = ansible_module_core::documentation::<Linked>(ansible_module_core::package!());
    assert_contains(yaml, "See L(the page,https://example.com/a_%28b%29).");
}
