//! All changes of a list in one call.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::requests::numbered;
use crate::simulated::modules::account;
use crate::simulated::server::{Event, Failure, Habits, Simulated};

fn device(objects: Json) -> Arc<Simulated> {
    let habits = Habits {
        is_batched: true,
        ..Habits::default()
    };
    Simulated::start(habits, objects)
}

#[test]
fn the_listed_items_are_one_batch_and_the_purge_another() {
    let server = device(numbered(4, "old"));
    let entries = json!([
        {"name": "new"}, {"name": "e0", "note": "x"}, {"name": "e1", "state": "absent"}, {"name": "e2"},
    ]);
    server
        .many(json!({"entries": entries, "purge": true}))
        .assert_idempotent();
    let expected = [
        "BATCH 3",
        "POST new",
        "PATCH e0",
        "DELETE e1",
        "BATCH 1",
        "DELETE e3",
    ];
    assert_eq!(server.writes(), expected);
}

#[test]
fn after_a_failed_batch_the_read_back_tells_which_items_have_arrived() {
    // Without an answer, the others might yet arrive.
    for (failure, star) in [(Failure::Invalid, ""), (Failure::Broken, "*")] {
        let server = device(json!([{"name": "old"}]));
        server.on("POST e1", Event::Fail(failure));
        let result = server
            .many(json!({"entries": numbered(3, "x"), "purge": true}))
            .run();
        assert_eq!(result.msg(), format!("{failure:?}"));
        let expected = [
            "e0 create done*".into(),
            format!("e1 create failed{star}"),
            format!("e2 create failed{star}"),
            "old delete not_tried".into(),
        ];
        assert_eq!(account(&result), expected);
        assert_eq!(server.names(), ["old", "e0"]);
    }
}

#[test]
fn what_a_batch_has_written_before_a_conflict_counts_as_changed() {
    let server = device(json!([]));
    let theirs = json!({"note": "y", "zone": "north"});
    server.on("POST e1", Event::OtherWrites("e1".into(), theirs));
    let result = server.many(json!({"entries": numbered(3, "x")})).run();
    assert_eq!(
        account(&result),
        ["e0 create done*", "e1 update done*", "e2 create done*"]
    );
    assert_eq!(server.writes()[3..], ["BATCH 2", "PATCH e1", "POST e2"]);
}

#[test]
fn a_conflict_that_is_about_the_batch_itself_is_not_tried_again() {
    let server = device(json!([]));
    server.on("POST e0", Event::Fail(Failure::Conflict));
    let result = server.many(json!({"entries": numbered(2, "x")})).run();
    assert!(result.failed() && !result.changed(), "{result}");
    assert_eq!(server.writes(), ["BATCH 2", "POST e0"]);
}

#[test]
fn a_replacement_is_made_by_itself() {
    let server = device(numbered(1, "x"));
    let entries = json!([{"name": "new"}, {"name": "e0", "zone": "south"}]);
    server
        .many(json!({"entries": entries, "recreate": true}))
        .run();
    assert_eq!(
        server.writes(),
        ["DELETE e0", "POST e0", "BATCH 1", "POST new"]
    );
}

#[test]
fn a_creation_can_turn_into_a_replacement_after_a_conflict() {
    let server = device(json!([]));
    server.on(
        "POST e0",
        Event::OtherWrites("e0".into(), json!({"zone": "south"})),
    );
    let result = server
        .many(json!({"entries": numbered(2, "x"), "recreate": true}))
        .run();
    assert_eq!(account(&result), ["e0 replace done*", "e1 create done*"]);
}
