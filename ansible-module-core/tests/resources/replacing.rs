//! Properties that cannot be changed, and replacing a resource to change them.

use serde_json::json;

use crate::fake::{self, Fault, given, last_body, requests, stored};
use crate::thing::{cause, changes, failure, plain, task};

/// The arguments of a task that moves the thing to another zone, with all that the server hides.
pub fn replacing(mut arguments: serde_json::Value) -> serde_json::Value {
    let usual =
        json!({"zone": "b", "recreate": true, "template": "small", "password": "first-word"});
    fake::merge(&mut arguments, usual);
    arguments
}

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
    let replacement = task(json!({
        "zone": "b", "limit": "", "tags": ["b"], "config": {"b": 2}, "synonyms": {}, "template": "small", "password": "first-word",
        "append": true, "recreate": true, "server": "replaces_object",
    }));
    let dry = replacement.check();
    assert_eq!(
        dry.warnings(),
        ["thing: It would be deleted and created again, to change zone."]
    );
    assert_eq!("replaced", dry["diff"]["after"]["state"]);
    assert_eq!(requests(), [""; 0]);

    let real = replacement.run();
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
fn a_replacement_carries_undeclared_keys_over_whatever_the_server() {
    given(json!({"zone": "a", "owner": "ann"}));
    assert!(changes(replacing(json!({}))));
    assert_eq!(stored()["owner"], "ann");
}

#[test]
fn a_replacement_that_would_lose_a_hidden_value_is_refused_before_the_delete() {
    given(json!({"zone": "a"}));
    assert_eq!(
        failure(json!({"zone": "b", "recreate": true})),
        "cannot replace it: template, password would be lost, since the server does not show it; give it in the task"
    );
    given(json!({"zone": "a", "hook": {"key": "*****"}}));
    assert_eq!(
        failure(replacing(json!({}))),
        "cannot replace it: `hook.key` would be lost, since the server shows only asterisks for it"
    );
}

#[test]
fn all_checks_come_before_the_delete() {
    given(json!({"zone": "a"}));
    assert_eq!(
        failure(replacing(json!({"note": "invalid"}))),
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
    let result = task(replacing(json!({}))).run();
    assert!(
        result.changed()
            && cause(&result).starts_with("it was deleted, but not created again: refused"),
        "{result}"
    );
    assert_eq!(plain(&result["deleted"]["note"]), json!("x"));
    assert!(!result.to_string().contains("4321"));
}

#[test]
fn a_refused_delete_ends_the_replacement() {
    given(json!({"zone": "a"}));
    fake::with(|fake| fake.faults.insert(0, Fault::Refused));
    let result = task(replacing(json!({}))).run();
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
    let result = task(replacing(json!({}))).run();
    assert_eq!(stored()["disks"]["a"]["uuid"], "x");
    assert_eq!(
        plain(&result["disks"]),
        json!({"a": {"format": null, "size": 1}})
    );
}

#[test]
fn text_that_spells_the_stored_number_is_no_reason_to_replace() {
    given(json!({"arguments": {"length": 5, "lazy": true, "ttl": "60"}}));
    let same = json!({"length": "5", "lazy": "True", "ttl": 60});
    assert!(!changes(json!({"arguments": same, "recreate": true})));
    assert!(failure(json!({"arguments": {"length": "6"}})).contains("`recreate`"));

    given(json!({"extra": {"length": 5}}));
    assert!(changes(json!({"extra": {"length": "5"}})));
}

#[test]
fn a_new_object_may_lack_the_servers_own_keys_but_no_property() {
    for (dropped, server, is_failure) in [
        ("messages", "merges", false),
        ("messages", "by_hand", true),
        ("note", "merges", true),
    ] {
        given(json!({"zone": "a", "note": "x", "messages": 7}));
        fake::with(|fake| fake.adds = Some(json!({dropped: null})));
        let result = task(replacing(json!({"server": server, "wait": "1ms"}))).run();
        assert_eq!(result.failed(), is_failure, "{result}");
        assert_eq!(
            result.warnings().len(),
            usize::from(!is_failure),
            "{result}"
        );
    }
}
