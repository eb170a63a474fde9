//! Servers take an update in several ways, and may turn it down. Nothing is lost in silence.

use serde_json::json;

use crate::fake::{self, Fault, Update, given, last_body, stored};
use crate::thing::{cause, changes, failure, plain, task};

fn given_to(update: Update, object: serde_json::Value) {
    given(object);
    fake::with(|fake| fake.update = update);
}

/// What a task fails for having lost.
#[track_caller]
fn lost(mut arguments: serde_json::Value) -> String {
    arguments["wait"] = json!("1ms");
    let result = task(arguments).run();
    assert!(result.changed(), "{result}");
    let (_, names) = result
        .msg()
        .split_once("it has lost what it was to keep: ")
        .unwrap_or_else(|| panic!("{result}"));
    let (names, _advice) = names.split_once(". ").unwrap();
    let mut names: Vec<&str> = names.split(", ").collect();
    names.sort();
    names.join(", ")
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
        "server": "replaces_object", "note": "y", "limit": "", "quota": {"hard": 3}, "disks": {"a": {"size": 2}},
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
    given(json!({"password": "******", "hook": "****"}));
    assert!(changes(json!({"note": "x", "server": "replaces_object"})));
    assert_eq!(last_body(), json!({"note": "x"}));
}

#[test]
fn a_whole_object_keeps_a_password_that_works() {
    given_to(Update::ReplaceObject, json!({"password": "first-word"}));
    assert!(changes(
        json!({"note": "x", "password": "first-word", "server": "replaces_object"})
    ));
    assert_eq!(stored(), json!({"note": "x", "password": "first-word"}));
}

#[test]
fn no_other_update_has_a_password_that_is_not_to_be_set() {
    for (server, update_password) in [
        ("merges", "always"),
        ("replaces_keys", "always"),
        ("replaces_object", "on_create"),
    ] {
        given(json!({"password": "first-word"}));
        assert!(changes(
            json!({"note": "x", "password": "first-word", "server": server, "update_password": update_password})
        ));
        assert_eq!(last_body(), json!({"note": "x"}), "{server}");
    }
}

#[test]
fn a_property_from_another_request_is_part_of_the_whole() {
    given(json!({"code": {"id": "x1"}}));
    assert!(changes(
        json!({"note": "x", "read": "with_code", "server": "replaces_keys"})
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
        json!({"config": {"a": 5}, "limit": "", "server": "replaces_keys"})
    ));
    assert_eq!(
        last_body(),
        json!({"config": {"a": 5, "b": 2}, "limit": null})
    );
}

#[test]
fn the_read_back_names_what_was_lost() {
    for (update, server, names) in [
        (Update::ReplaceKeys, "merges", "config.b"),
        (
            Update::ReplaceObject,
            "merges",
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
        assert_eq!(lost(json!({"config": {"a": 5}, "server": server})), names);
    }
}

#[test]
fn a_key_that_was_emptied_is_lost_too() {
    given(json!({"owner": "ann", "peers": [1], "version": 1}));
    fake::with(|fake| fake.adds = Some(json!({"owner": "", "peers": [], "version": 2})));
    assert_eq!(lost(json!({"note": "x"})), "owner, peers");
}

#[test]
fn a_key_that_was_reset_to_false_or_zero_is_lost_too() {
    given(json!({"archived": true, "seats": 5, "version": 1}));
    fake::with(|fake| fake.adds = Some(json!({"archived": false, "seats": 0, "version": 2})));
    assert_eq!(lost(json!({"note": "x"})), "archived, seats");
}

#[test]
fn a_loss_is_noticed_among_properties_that_are_read_by_hand() {
    given_to(Update::ReplaceObject, json!({"note": "x"}));
    assert_eq!(
        lost(
            json!({"active": false, "count": 0, "tags": [], "password": "first-word", "read": "by_hand"})
        ),
        "note"
    );
}

#[test]
fn a_property_that_went_back_to_its_default_is_lost() {
    given(json!({"tier": "gold", "tags": ["a"]}));
    fake::with(|fake| fake.adds = Some(json!({"tier": "silver"})));
    assert_eq!(lost(json!({"tags": ["b"]})), "tier");
}

#[test]
fn a_whole_object_is_not_sent_without_what_the_server_hides() {
    let update = |mut arguments: serde_json::Value| {
        fake::merge(
            &mut arguments,
            json!({"note": "x", "server": "replaces_object", "keeps_passwords": false}),
        );
        arguments
    };
    for (object, arguments, erased) in [
        (json!({"template": "t"}), json!({}), "password"),
        (
            json!({"template": "t"}),
            json!({"password": "first-word", "update_password": "on_create"}),
            "password",
        ),
        (json!({}), json!({"password": "first-word"}), "template"),
        (
            json!({"template": "t", "hooks": [{"key": "***"}]}),
            json!({"password": "first-word"}),
            "`hooks.key`",
        ),
    ] {
        given_to(Update::ReplaceObject, object);
        let message = failure(update(arguments));
        assert!(
            message.starts_with(&format!("an update could erase {erased}, since")),
            "{message}"
        );
    }
    given_to(
        Update::ReplaceObject,
        json!({"template": "t", "glob": "**"}),
    );
    assert!(changes(update(json!({"password": "first-word"}))));
    assert_eq!(
        stored(),
        json!({"template": "t", "glob": "**", "note": "x", "password": "first-word"})
    );
}

#[test]
fn an_exact_map_loses_the_keys_that_the_task_lacks() {
    for (update, server) in [
        (Update::Merge, "merges"),
        (Update::ReplaceKeys, "replaces_keys"),
        (Update::ReplaceObject, "replaces_object"),
    ] {
        given_to(
            update,
            json!({"synonyms": {"a": ["b"], "c": ["d"]}, "labels": {"x": {"y": 1, "z": 2}}, "raw": {"a": 1, "b": 2}}),
        );
        assert!(!changes(
            json!({"synonyms": {"c": ["d"], "a": ["b"]}, "server": server})
        ));

        let fewer = json!({"synonyms": {"a": ["b"]}, "labels": {"x": {"y": 1}}, "raw": {"a": 1}});
        let mut arguments = fewer.clone();
        arguments["server"] = json!(server);
        let predicted = task(arguments.clone()).check();
        assert_eq!(plain(&predicted["synonyms"]), fewer["synonyms"]);
        assert!(changes(arguments));
        assert_eq!(stored(), fewer);

        assert!(changes(json!({"synonyms": {}, "server": server})));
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
        result.changed() && cause(&result).starts_with("refused"),
        "{result}"
    );
}

#[test]
fn a_resource_that_vanishes_before_the_delete_is_deleted() {
    given(json!({}));
    fail_next_write(Fault::Vanished);
    assert!(!task(json!({"state": "absent"})).run().failed());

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
fn the_name_is_on_the_diff_and_in_each_error() {
    given(json!({"zone": "a"}));
    let named = |arguments| task(arguments).run();
    let diff = &named(json!({"note": "x"}))["diff"];
    assert!("thing" == diff["before_header"] && "thing" == diff["after_header"]);
    assert!(
        named(json!({"zone": "b"}))
            .msg()
            .starts_with("thing: cannot change zone")
    );

    fail_next_write(Fault::Refused);
    assert!(
        named(json!({"note": "y"}))
            .msg()
            .starts_with("thing: refused")
    );

    fake::with(|fake| fake.objects.clear());
    fail_next_write(Fault::Ignored);
    assert_eq!(
        named(json!({"wait": "1ms"})).msg(),
        "thing: timed out after 1ms: it does not exist"
    );

    fake::with(|fake| fake.broken_listing = Some(fake.listings + 2));
    let result = named(json!({}));
    assert_eq!(
        result.msg(),
        "reading the change back failed: thing: the listing broke off"
    );
    assert!(result.changed());
    assert_eq!(named(json!({})).msg(), "thing: the listing broke off");
}

#[test]
fn a_value_that_comes_back_unreadable_is_named() {
    given(json!({}));
    fake::with(|fake| fake.adds = Some(json!({"count": "a few"})));
    let result = task(json!({"count": 3, "wait": "1ms"})).run();
    assert!(
        cause(&result).contains("the server's value of `count`"),
        "{result}"
    );
}

#[test]
fn an_exact_map_from_a_second_request_loses_the_keys_that_the_task_drops() {
    for server in ["merges", "replaces_keys", "replaces_object"] {
        given(json!({"synonyms": {"a": ["b"], "c": ["d"]}}));
        if server != "merges" {
            fake::with(|fake| fake.update = fake::Update::ReplaceKeys);
        }
        assert!(changes(
            json!({"synonyms": {"a": ["b"]}, "read": "with_synonyms", "server": server})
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

#[test]
fn a_copy_of_a_property_goes_with_it() {
    for (copy, is_lost) in [("x", false), ("y", true)] {
        given(json!({"note": "x", "metadata": {"note": copy}}));
        fake::with(|fake| fake.adds = Some(json!({"metadata": null})));
        let result = task(json!({"note": "", "wait": "1ms"})).run();
        assert_eq!(result.failed(), is_lost, "{result}");
    }
}

#[test]
fn a_loss_returns_the_old_properties_and_advice() {
    given_to(Update::ReplaceObject, json!({"note": "x", "pin": 4321}));
    let result = task(json!({"limit": 1, "wait": "1ms"})).run();
    assert!(result.msg().ends_with("`Server::may_lose`."), "{result}");
    assert_eq!("x", result["before"]["note"]);
    assert_eq!(result["before"].get("pin"), None);
}
