//! Properties that cannot be changed, and replacing a resource to change them.

use serde_json::json;

use crate::fake::{self, Fault, given, last_body, requests, stored};
use crate::thing::{changes, failure, plain, task};

#[test]
fn a_property_can_be_fixed_only_once_it_is_set() {
    given(json!({"key_field": null}));
    assert!(changes(json!({"key_field": "id", "recreate": true})));
    assert_eq!(requests(), ["PATCH it"]);
    assert!(
        failure(json!({"key_field": "sku"}))
            .starts_with("cannot change key_field after creation; delete")
    );
}

#[test]
fn a_property_that_the_server_never_returns_is_sent_only_at_creation() {
    fake::with(|fake| fake.adds = Some(json!({"template": null})));
    assert!(changes(json!({"template": "small", "recreate": true})));
    assert_eq!(last_body(), json!({"template": "small"}));
    assert!(changes(
        json!({"template": "large", "note": "x", "recreate": true})
    ));
    assert_eq!(last_body(), json!({"note": "x"}));
}

#[test]
fn an_unknown_value_is_no_reason_to_replace() {
    for object in [json!({}), json!({"zone": ""}), json!({"zone": ["a"]})] {
        given(object);
        let message = failure(json!({"zone": "a", "recreate": true}));
        assert!(
            message.contains("the server") && !message.contains("delete"),
            "{message}"
        );
    }
}

#[test]
fn a_fixed_property_inside_a_map_is_guarded() {
    given(json!({"disks": {"a": {"format": "xfs"}}}));
    assert!(
        failure(json!({"disks": {"a": {"format": "ext4"}}}))
            .starts_with("cannot change disks.a.format")
    );
    assert!(changes(
        json!({"disks": {"a": {"format": "xfs", "size": 1}, "b": {"format": "ext4"}}})
    ));
}

#[test]
fn a_replacement_keeps_what_the_task_does_not_name() {
    given(json!({
        "zone": "a", "note": "x", "limit": 5, "tags": ["a"], "config": {"a": 1}, "synonyms": {"a": ["b"]},
        "quota": {"hard": 1, "unit": "GB"}, "owner": "ann",
    }));
    let replacing = task(json!({
        "zone": "b", "limit": "", "tags": ["b"], "config": {"b": 2}, "synonyms": {}, "template": "small", "password": "first-word",
        "append": true, "recreate": true, "send": "whole_object", "label": "it",
    }));
    let dry = replacing.check();
    assert_eq!(
        dry.warnings(),
        ["it: The resource would be deleted and created again, to change zone."]
    );
    assert_eq!("replaced", dry["diff"]["after"]["state"]);
    assert_eq!(requests(), [""; 0]);

    let real = replacing.run();
    assert!(
        real.warnings().is_empty() && real["diff"] == dry["diff"] && "replace" == real["operation"],
        "{real}"
    );
    assert_eq!(requests(), ["DELETE it", "POST it"]);
    assert_eq!(
        stored(),
        json!({
            "zone": "b", "note": "x", "tags": ["a", "b"], "config": {"a": 1, "b": 2}, "synonyms": {}, "active": false, "count": 0,
            "quota": {"hard": 1, "unit": "GB"}, "owner": "ann", "template": "small", "password": "first-word",
        })
    );
}

#[test]
fn a_replacement_that_drops_an_undeclared_key_says_so() {
    given(json!({"zone": "a", "owner": "ann"}));
    let result = task(json!({"zone": "b", "recreate": true})).run();
    assert_eq!(
        result.warnings(),
        ["The change has erased what it should have left alone: owner."]
    );
}

#[test]
fn all_checks_come_before_the_delete() {
    given(json!({"zone": "a"}));
    assert_eq!(
        failure(json!({"zone": "b", "note": "invalid", "recreate": true})),
        "no such note"
    );
    given(json!({"zone": "a", "tier": "bronze"}));
    assert!(
        failure(json!({"zone": "b", "recreate": true}))
            .starts_with("cannot replace it: the server's value of `tier`")
    );
}

#[test]
fn a_replacement_that_fails_half_way_returns_what_was_deleted() {
    given(json!({"zone": "a", "note": "x", "pin": 4321}));
    fake::with(|fake| fake.faults.insert(1, Fault::Refused));
    let result = task(json!({"zone": "b", "recreate": true})).run();
    assert!(
        result.changed()
            && result
                .msg()
                .starts_with("it was deleted, but not created again: refused"),
        "{result}"
    );
    assert_eq!(plain(&result["deleted"]["note"]), json!("x"));
    assert!(!result.to_string().contains("4321"));
}

#[test]
fn a_refused_delete_ends_the_replacement() {
    given(json!({"zone": "a"}));
    fake::with(|fake| fake.faults.insert(0, Fault::Refused));
    let result = task(json!({"zone": "b", "recreate": true})).run();
    assert!(result.failed() && !result.changed());
    assert_eq!(requests(), ["DELETE it"]);
}

#[test]
fn a_part_of_a_block_that_the_server_never_shows_is_no_reason_to_replace() {
    given(json!({"boot": {"hard": 1}}));
    let message = failure(json!({"boot": {"hard": 1, "soft": 2}, "recreate": true}));
    assert!(message.contains("the server shows no value"), "{message}");
    assert!(failure(json!({"boot": {"hard": 2}})).contains("delete the resource"));
}

#[test]
fn a_block_in_a_map_keeps_its_undeclared_keys_and_is_returned_whole() {
    given(json!({"zone": "a", "disks": {"a": {"size": 1, "uuid": "x"}}}));
    let result = task(json!({"zone": "b", "recreate": true, "send": "whole_object"})).run();
    assert_eq!(stored()["disks"]["a"]["uuid"], "x");
    assert_eq!(
        plain(&result["disks"]),
        json!({"a": {"format": null, "size": 1}})
    );
}
