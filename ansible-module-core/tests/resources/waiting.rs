//! Servers that show a change only later.

use serde_json::json;

use crate::fake::{self, Fault, given, requests};
use crate::replacing::replacing;
use crate::thing::{changes, task};

const LONG: &str = "1m";
const SHORT: &str = "1ms";

fn listings() -> usize {
    fake::with(|fake| std::mem::take(&mut fake.listings))
}

#[test]
fn each_operation_is_waited_for() {
    fake::with(|fake| fake.lag = 2);
    for arguments in [
        json!({"note": "x", "wait": LONG}),
        json!({"note": "y", "wait": LONG}),
        json!({"state": "absent", "wait": LONG}),
    ] {
        let result = task(arguments.clone()).run();
        assert!(
            result.changed() && !result.failed() && result.warnings().is_empty(),
            "{result}"
        );
        assert_eq!(result["note"].as_str(), arguments["note"].as_str());
        assert_eq!(listings(), 4);
    }
}

#[test]
fn a_change_that_shows_a_little_late_needs_no_waiting() {
    given(json!({}));
    fake::with(|fake| fake.lag = 1);
    assert!(changes(json!({"note": "x"})));
}

#[test]
fn a_thing_that_is_as_wanted_is_still_waited_for_until_it_is_ready() {
    given(json!({}));
    fake::with(|fake| fake.unready = 2);
    let result = task(json!({"wait": LONG})).run();
    assert!(!result.changed() && !result.failed());
    assert_eq!(listings(), 3);

    fake::with(|fake| fake.unready = usize::MAX);
    assert_eq!(
        task(json!({"wait": SHORT})).run().msg(),
        "thing: timed out after 1ms: it is not ready"
    );
    assert!(changes(json!({"state": "absent", "wait": LONG})));
}

#[test]
fn a_timeout_keeps_changed_and_says_what_it_last_saw() {
    for (object, arguments, seen) in [
        (
            Some(json!({"note": "x", "count": 1, "pin": 1234})),
            json!({"note": "y", "pin": 4321}),
            r#"it does not have the wanted note, pin, but {"note": "x"}"#,
        ),
        (
            Some(json!({})),
            json!({"state": "absent"}),
            "it still exists",
        ),
        (None, json!({}), "it does not exist"),
    ] {
        fake::FAKE.take();
        fake::with(|fake| {
            fake.objects
                .extend(object.map(|object| ("it".into(), object)))
        });
        fake::with(|fake| fake.faults.insert(0, Fault::Ignored));
        let mut arguments = arguments;
        arguments["wait"] = json!(SHORT);
        let result = task(arguments).run();
        assert_eq!(result.msg(), format!("thing: timed out after 1ms: {seen}"));
        assert!(result.changed() && result.warnings().is_empty(), "{result}");
    }
}

#[test]
fn a_dry_run_never_waits() {
    given(json!({"zone": "a"}));
    fake::with(|fake| fake.unready = usize::MAX);
    for arguments in [json!({"wait": SHORT}), replacing(json!({"wait": SHORT}))] {
        assert!(!task(arguments).check().failed());
        assert_eq!(listings(), 1);
    }
}

#[test]
fn a_replacement_waits_for_the_old_one_to_go() {
    given(json!({"zone": "a"}));
    fake::with(|fake| fake.faults.insert(0, Fault::Ignored));
    let result = task(replacing(json!({"wait": SHORT}))).run();
    assert!(
        result.changed()
            && result
                .msg()
                .ends_with("timed out after 1ms waiting for the old one to go"),
        "{result}"
    );
    assert_eq!(requests(), ["DELETE it"]);

    fake::with(|fake| fake.lag = 2);
    assert!(!task(replacing(json!({"wait": LONG}))).run().failed());
}
