//! Many requests at once.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::requests::numbered;
use crate::simulated::modules::account;
use crate::simulated::server::{Event, Failure, Habits, Listing, Simulated};

fn independent() -> Habits {
    Habits {
        is_independent: true,
        delay: Duration::from_millis(5),
        ..Habits::default()
    }
}

/// It is listed in full, so that only the writes take time.
fn for_many_writes() -> Arc<Simulated> {
    let habits = Habits {
        listing: Listing::OnlyWay,
        ..independent()
    };
    Simulated::start(habits, json!([]))
}

#[test]
fn the_limit_holds_and_only_independent_writes_go_at_once() {
    for (is_independent, limit, reads, writes) in [
        (true, Some(3), 2..=3, 2..=3),
        (true, None, 2..=32, 2..=32),
        (true, Some(1), 1..=1, 1..=1),
        (false, Some(3), 2..=3, 1..=1),
    ] {
        let habits = Habits {
            is_independent,
            ..independent()
        };
        let server = Simulated::start(habits, json!([]));
        let result = server
            .many(json!({"entries": numbered(40, "x"), "parallelism": limit}))
            .run();
        assert!(!result.failed(), "{result}");

        let most = server.state().most_at_once.clone();
        assert!(reads.contains(&most["GET"]), "{limit:?}: {most:?}");
        assert!(writes.contains(&most["POST"]), "{limit:?}: {most:?}");
        if most["POST"] == 1 {
            let in_order: Vec<String> = (0..40).map(|n| format!("e{n}")).collect();
            assert_eq!(server.names(), in_order);
        }
    }
}

#[test]
fn the_first_failure_stops_new_writes_and_the_account_is_complete_and_in_order() {
    for failure in [Failure::Invalid, Failure::Conflict] {
        let server = for_many_writes();
        server.on("POST e5", Event::Fail(failure));
        let result = server
            .many(json!({"entries": numbered(400, "x"), "parallelism": 2}))
            .run();
        assert_eq!(result.msg(), format!("entry e5: {failure:?}"));

        let made = server.names();
        assert!(
            (5..399).contains(&made.len()),
            "{failure:?}: {}",
            made.len()
        );
        let mut expected = Vec::new();
        for name in (0..400).map(|n| format!("e{n}")) {
            let status = match name.as_str() {
                "e5" => "failed",
                _ if made.contains(&name) => "done*",
                _ => "not_tried",
            };
            expected.push(format!("{name} create {status}"));
        }
        assert_eq!(account(&result), expected);
    }
}

#[test]
fn a_task_that_keeps_going_writes_all_others() {
    let server = for_many_writes();
    server.on("POST e0", Event::Fail(Failure::Invalid));
    server.on("POST e5", Event::Fail(Failure::Conflict));
    server.on("POST e6", Event::Fail(Failure::Broken));
    let task =
        server.many(json!({"entries": numbered(20, "x"), "keep_going": true, "parallelism": 2}));
    assert!(task.run().msg().starts_with("3 of 20 items failed"));
    assert_eq!(server.names().len(), 17);
}

#[test]
fn a_conflict_with_another_writer_is_resolved_and_the_rest_goes_on() {
    let server = for_many_writes();
    server.on(
        "POST e5",
        Event::OtherWrites("e5".into(), json!({"zone": "north"})),
    );
    let result = server
        .many(json!({"entries": numbered(20, "x"), "parallelism": 2}))
        .run();
    assert!(!result.failed(), "{result}");
    assert_eq!(account(&result)[5], "e5 update done*");
    assert_eq!(server.names().len(), 20);
}

#[test]
fn a_write_that_loses_data_costs_one_object_even_if_the_task_keeps_going() {
    for parallelism in [1, 8] {
        let server = Simulated::start(independent(), numbered(20, "old"));
        server.state().objects[0].1["owner"] = json!("ops");
        server.on(
            "PATCH e0",
            Event::OtherWrites("e0".into(), json!({"owner": null})),
        );
        let entries = numbered(20, "new");
        let arguments = json!({"entries": entries, "keep_going": true, "parallelism": parallelism, "wait": "1ms"});
        let result = server.many(arguments).run();
        assert!(
            result
                .msg()
                .contains("it has lost what it was to keep: owner."),
            "{result}"
        );
        assert_eq!(server.writes(), ["PATCH e0"]);
    }
}

#[test]
fn a_creation_that_another_has_made_proves_nothing_about_ours() {
    for parallelism in [1, 8] {
        let server = for_many_writes();
        let theirs = json!({"note": "x", "zone": "north"});
        server.on("POST e0", Event::OtherWrites("e0".into(), theirs));
        server.on("POST e1", Event::Ignore);
        server
            .many(json!({"entries": numbered(20, "x"), "parallelism": parallelism, "wait": "1ms"}))
            .run();
        assert_eq!(server.writes(), ["POST e0", "POST e1"]);
    }
}

#[test]
fn a_panic_in_a_worker_fails_the_task_and_is_a_change_once_a_write_has_started() {
    for (request, is_changed) in [("POST e5", true), ("GET e5", false)] {
        let server = Simulated::start(independent(), json!([]));
        server.on(request, Event::Panic);
        let result = server.many(json!({"entries": numbered(20, "x")})).run();
        assert_eq!(result.msg(), "panicked: a bug in the module");
        assert_eq!(result.changed(), is_changed);
    }
}

#[test]
fn a_read_that_fails_in_a_worker_names_its_item_and_nothing_is_written() {
    let server = Simulated::start(independent(), json!([]));
    server.on("GET e5", Event::Fail(Failure::Broken));
    let result = server.many(json!({"entries": numbered(20, "x")})).run();
    assert_eq!(result.msg(), "entry e5: Broken");
    assert_eq!(server.writes(), [""; 0]);
}
