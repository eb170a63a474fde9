//! Servers take an update in several ways, and may turn it down. Nothing is lost in silence.

use serde_json::json;

use crate::fake::{self, Fault, Update, given, last_body, stored};
use crate::thing::{changes, plain, task};

fn given_to(update: Update, object: serde_json::Value) {
    given(object);
    fake::with(|fake| fake.update = update);
}

fn fail_next_write(fault: Fault) {
    fake::with(|fake| fake.faults.insert(fake.writes.len(), fault));
}

#[test]
fn a_whole_object_keeps_undeclared_keys_at_every_depth() {
    let mut object = json!({
        "note": "x", "owner": "ann", "is_admin": true, "limit": 5, "count": "7",
        "quota": {"soft_limit": 1, "hard": 2, "unit": "GB"},
        "disks": {"a": {"size": 1, "serial": "s1"}},
        "ports": [{"port": 53, "protocol": "udp", "id": 8}],
        "routes": [{"port": 1, "id": 9}, {"port": 2, "id": 10}],
    });
    given_to(Update::ReplaceObject, object.clone());
    assert!(changes(json!({
        "send": "whole_object", "note": "y", "limit": "", "quota": {"hard": 3}, "disks": {"a": {"size": 2}},
        "ports": [{"port": 53}, {"port": 80}], "routes": [{"port": 3}, {"port": 1}],
    })));
    fake::merge(
        &mut object,
        json!({
            "note": "y", "limit": null, "quota": {"hard": 3}, "disks": {"a": {"size": 2}},
            "ports": [{"port": 53, "protocol": "udp", "id": 8}, {"port": 80}], "routes": [{"port": 3}, {"port": 1, "id": 9}],
        }),
    );
    assert_eq!(stored(), object);
}

#[test]
fn what_the_server_shows_of_a_password_is_not_sent_back() {
    given(json!({"password": "******"}));
    assert!(changes(json!({"note": "x", "send": "whole_object"})));
    assert_eq!(last_body(), json!({"note": "x"}));
}

#[test]
fn a_whole_object_keeps_a_password_that_works() {
    given_to(Update::ReplaceObject, json!({"password": "first-word"}));
    assert!(changes(
        json!({"note": "x", "password": "first-word", "send": "whole_object"})
    ));
    assert_eq!(stored(), json!({"note": "x", "password": "first-word"}));
}

#[test]
fn no_other_update_has_a_password_that_is_not_to_be_set() {
    for (send, update_password) in [
        ("body", "always"),
        ("whole_keys", "always"),
        ("whole_object", "on_create"),
    ] {
        given(json!({"password": "first-word"}));
        assert!(changes(
            json!({"note": "x", "password": "first-word", "send": send, "update_password": update_password})
        ));
        assert_eq!(last_body(), json!({"note": "x"}), "{send}");
    }
}

#[test]
fn a_property_from_another_request_is_part_of_the_whole() {
    given(json!({"code": {"id": "x1"}}));
    assert!(changes(
        json!({"note": "x", "read": "with_code", "send": "whole_keys"})
    ));
    assert_eq!(last_body(), json!({"note": "x"}));
}

#[test]
fn whole_keys_keep_their_other_entries() {
    given_to(
        Update::ReplaceKeys,
        json!({"config": {"a": 1, "b": 2}, "limit": 1, "note": "x"}),
    );
    assert!(changes(
        json!({"config": {"a": 5}, "limit": "", "send": "whole_keys"})
    ));
    assert_eq!(
        last_body(),
        json!({"config": {"a": 5, "b": 2}, "limit": null})
    );
}

#[test]
fn the_read_back_names_what_was_lost() {
    for (update, send, lost) in [
        (Update::ReplaceKeys, "body", "config.b"),
        (Update::ReplaceObject, "after", "owner, peers, pendingx"),
        (
            Update::ReplaceObject,
            "body",
            "config.b, note, owner, peers, pendingx",
        ),
    ] {
        given_to(
            update,
            json!({
                "config": {"a": 1, "b": 2}, "note": "x", "owner": "ann", "peers": [1], "pendingx": 1,
                "hidden": false, "errors": 0, "none": [], "pending": "x", "status": {"reason": "new"},
            }),
        );
        let warnings = task(json!({"config": {"a": 5}, "send": send}))
            .run()
            .warnings()
            .join(" ");
        let mut names: Vec<&str> = warnings
            .trim_end_matches('.')
            .split([':', ','])
            .skip(1)
            .map(str::trim)
            .collect();
        names.sort();
        assert_eq!(names.join(", "), lost, "{warnings}");
    }
}

#[test]
fn a_key_that_was_emptied_is_lost_too() {
    given(json!({"owner": "ann", "peers": [1], "version": 1}));
    fake::with(|fake| fake.adds = Some(json!({"owner": "", "peers": [], "version": 2})));
    let result = task(json!({"note": "x"})).run();
    assert_eq!(
        result.warnings(),
        ["The change has erased what it should have left alone: owner, peers."]
    );
}

#[test]
#[should_panic(expected = "erased what it should have left alone: config.b")]
fn a_loss_fails_the_test_kit() {
    given_to(Update::ReplaceKeys, json!({"config": {"a": 1, "b": 2}}));
    task(json!({"config": {"a": 5}})).assert_idempotent();
}

#[test]
fn a_loss_is_noticed_among_properties_that_are_read_by_hand() {
    given_to(Update::ReplaceObject, json!({"note": "x"}));
    let result = task(json!({"active": true, "read": "by_hand"})).run();
    assert!(
        result.warnings().join(" ").contains("left alone: note."),
        "{result}"
    );
}

#[test]
fn a_property_that_went_back_to_its_default_is_named() {
    given(json!({"tier": "gold", "tags": ["a"]}));
    fake::with(|fake| fake.adds = Some(json!({"tier": "silver"})));
    let result = task(json!({"tags": ["b"]})).assert_idempotent();
    assert_eq!(
        result.warnings(),
        ["The change has also altered what the task did not ask for: tier."]
    );
}

#[test]
fn an_exact_map_loses_the_keys_that_the_task_lacks() {
    for (update, send) in [
        (Update::Merge, "body"),
        (Update::ReplaceKeys, "whole_keys"),
        (Update::ReplaceObject, "whole_object"),
    ] {
        given_to(
            update,
            json!({"synonyms": {"a": ["b"], "c": ["d"]}, "labels": {"x": {"y": 1, "z": 2}}, "raw": {"a": 1, "b": 2}}),
        );
        assert!(!changes(
            json!({"synonyms": {"c": ["d"], "a": ["b"]}, "send": send})
        ));

        let fewer = json!({"synonyms": {"a": ["b"]}, "labels": {"x": {"y": 1}}, "raw": {"a": 1}});
        let mut arguments = fewer.clone();
        arguments["send"] = json!(send);
        let predicted = task(arguments.clone()).check();
        assert_eq!(plain(&predicted["synonyms"]), fewer["synonyms"]);
        assert!(changes(arguments));
        assert_eq!(stored(), fewer);

        assert!(changes(json!({"synonyms": {}, "send": send})));
        assert_eq!(stored()["synonyms"], json!({}));
    }
}

#[test]
fn a_refused_write_is_no_change() {
    given(json!({"note": "x"}));
    for arguments in [json!({"note": "y"}), json!({"state": "absent"})] {
        fail_next_write(Fault::Refused);
        let result = task(arguments).run();
        assert!(
            result.failed() && !result.changed() && result["diff"].is_null(),
            "{result}"
        );
        assert_eq!(result["status"].as_u64(), Some(422));
    }
    fake::with(|fake| fake.objects.clear());
    fail_next_write(Fault::Refused);
    assert!(!task(json!({"password": "first-word"})).run().changed());
}

#[test]
fn a_failed_write_is_a_change_unless_the_opposite_is_certain() {
    for (fault, arguments) in [
        (Fault::RefusedTooLate, json!({"note": "y"})),
        (Fault::RefusedTooLate, json!({"state": "absent"})),
        (Fault::RequestLost, json!({"note": "y"})),
        (Fault::Refused, json!({"password": "first-word"})),
        (Fault::Refused, json!({"note": "y", "read_back": false})),
    ] {
        given(json!({"note": "x"}));
        fail_next_write(fault);
        let result = task(arguments).run();
        assert!(
            result.failed() && result.changed() && !result["diff"].is_null(),
            "{fault:?}: {result}"
        );
    }

    given(json!({"note": "x", "version": 1}));
    fake::with(|fake| fake.adds = Some(json!({"note": "x", "version": 2})));
    fail_next_write(Fault::RefusedTooLate);
    assert!(task(json!({"note": "y"})).run().changed());

    given(json!({}));
    fail_next_write(Fault::Refused);
    fake::with(|fake| fake.broken_listing = Some(2));
    let result = task(json!({"note": "y"})).run();
    assert!(
        result.changed() && result.msg().starts_with("refused"),
        "{result}"
    );
}

#[test]
fn a_resource_that_vanishes_before_the_delete_is_deleted() {
    given(json!({}));
    fail_next_write(Fault::Vanished);
    assert!(changes(json!({"state": "absent"})));

    for fault in [Fault::NotFound, Fault::AnswerLost] {
        given(json!({}));
        fail_next_write(fault);
        assert!(task(json!({"state": "absent"})).run().failed());
    }
}

#[test]
fn a_change_is_reported_without_the_diff() {
    given(json!({}));
    let result = task(json!({"note": "x"})).diff(false).run();
    assert!(result.changed() && result["diff"].is_null());
    assert_eq!("update", result["operation"]);
}

#[test]
fn the_name_is_on_the_diff_and_in_each_error_and_warning() {
    given(json!({"zone": "a"}));
    let named = |mut arguments: serde_json::Value| {
        arguments["label"] = json!("thing ann");
        task(arguments).run()
    };
    let diff = &named(json!({"note": "x"}))["diff"];
    assert!("thing ann" == diff["before_header"] && "thing ann" == diff["after_header"]);
    assert!(
        named(json!({"zone": "b"}))
            .msg()
            .starts_with("thing ann: cannot change zone")
    );

    fail_next_write(Fault::Refused);
    assert!(
        named(json!({"note": "y"}))
            .msg()
            .starts_with("thing ann: refused")
    );

    fake::with(|fake| fake.objects.clear());
    fail_next_write(Fault::Ignored);
    assert_eq!(
        named(json!({})).warnings(),
        ["thing ann: The resource does not exist after the change."]
    );

    fake::with(|fake| fake.broken_listing = Some(fake.listings + 2));
    let result = named(json!({}));
    assert_eq!(
        result.msg(),
        "thing ann: the change was made, but reading it back failed: the listing broke off"
    );
    assert!(result.changed());
    assert_eq!(named(json!({})).msg(), "thing ann: the listing broke off");
}

#[test]
fn a_value_that_comes_back_unreadable_is_named() {
    given(json!({}));
    fake::with(|fake| fake.adds = Some(json!({"count": "a few"})));
    let result = task(json!({"count": 3})).run();
    assert!(
        result.warnings()[0].starts_with("After the change, the server's value of `count`"),
        "{result}"
    );
}

#[test]
fn an_exact_map_from_a_second_request_loses_the_keys_that_the_task_drops() {
    for send in ["body", "whole_keys", "whole_object"] {
        given(json!({"synonyms": {"a": ["b"], "c": ["d"]}}));
        if send != "body" {
            fake::with(|fake| fake.update = fake::Update::ReplaceKeys);
        }
        assert!(changes(
            json!({"synonyms": {"a": ["b"]}, "read": "with_synonyms", "send": send})
        ));
        assert_eq!(stored(), json!({"synonyms": {"a": ["b"]}}));
    }
}

#[test]
fn an_unknown_member_of_a_set_does_not_hide_the_others_from_removal() {
    given(json!({"tiers": ["silver", "gold", "bronze"]}));
    assert!(changes(json!({"tiers": ["silver"]})));
    assert_eq!(crate::thing::REMOVED_TIERS.get(), 1);
    given(json!({"tiers": ["silver", "gold", "bronze"]}));
    assert!(changes(json!({"note": "x"})));
    assert_eq!(crate::thing::REMOVED_TIERS.get(), 0);
}

#[test]
fn an_item_that_the_server_spells_in_another_way_keeps_its_undeclared_keys() {
    given(json!({"routes": [{"id": 7, "port": 53, "idle": "1h"}]}));
    assert!(changes(
        json!({"routes": [{"port": 53, "idle": 3600}, {"port": 80}]})
    ));
    assert_eq!(stored()["routes"][0]["id"], 7);
}

#[test]
fn an_empty_list_for_a_block_means_what_an_empty_block_does() {
    given(json!({"alarm": []}));
    assert!(!changes(json!({"alarm": {"armed": false}})));
}

#[test]
fn an_item_that_the_server_has_filled_in_keeps_its_undeclared_keys() {
    given(json!({"routes": [{"id": 7, "port": 53, "protocol": "udp"}]}));
    assert!(changes(json!({"routes": [{"port": 53}, {"port": 80}]})));
    assert_eq!(stored()["routes"][0]["id"], 7);
}

#[test]
fn appending_does_not_reach_into_an_item() {
    given(json!({"routes": [{"port": 53, "zones": ["a", "b"]}]}));
    assert!(changes(
        json!({"routes": [{"port": 53, "zones": ["a"]}], "append": true})
    ));
    assert_eq!(stored()["routes"][0]["zones"], json!(["a"]));
}
