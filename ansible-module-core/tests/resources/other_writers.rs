//! Forks on this machine, and writers elsewhere.

use std::time::Duration;

use ansible_module_core::testing::TaskResult;
use serde_json::json;

use crate::simulated::modules::account;
use crate::simulated::server::{Event, Failure, Habits, Listing, Simulated, Taken};

fn with_revisions() -> Habits {
    Habits {
        checks_revisions: true,
        ..Habits::default()
    }
}

/// Runs so many tasks at once, and counts those that report a change. All must succeed.
fn forks(count: usize, run: impl Fn(usize) -> TaskResult + Sync) -> usize {
    let start = std::sync::Barrier::new(count);
    let fork = |number| {
        start.wait();
        let result = run(number);
        assert!(!result.failed(), "{result}");
        usize::from(result.changed())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|n| scope.spawn(move || fork(n))).collect();
        threads.into_iter().map(|fork| fork.join().unwrap()).sum()
    })
}

#[test]
fn five_forks_append_to_one_set_by_either_module_and_any_spelling() {
    let habits = Habits {
        folds_names: true,
        delay: Duration::from_millis(2),
        ..Habits::default()
    };
    let server = Simulated::start(habits, json!([{"name": "ann"}]));
    for round in 0..12 {
        forks(5, |fork| {
            let teams = [format!("{round}-{fork}")];
            if fork < 2 {
                let entries = json!([{"name": "ann", "teams": teams}]);
                return server
                    .many(json!({"entries": entries, "append": true}))
                    .run();
            }
            let name = ["ann", "Ann", "ann "][fork - 2];
            server
                .one(json!({"name": name, "teams": teams, "append": true}))
                .run()
        });
    }
    assert_eq!(server.object("ann")["teams"].as_array().unwrap().len(), 60);
}

#[test]
fn equal_forks_create_one_object_whether_or_not_names_are_unique() {
    for if_name_is_taken in [Taken::Conflict, Taken::AddAnother] {
        let habits = Habits {
            if_name_is_taken,
            // Long enough for every fork to read before the first one writes, unless they take turns.
            delay: Duration::from_millis(100),
            ..Habits::default()
        };
        let server = Simulated::start(habits, json!([]));
        assert_eq!(forks(3, |_| server.one(json!({"name": "ann"})).run()), 1);
        assert_eq!(server.names(), ["ann"]);
    }
}

#[test]
fn a_creation_that_another_machine_has_just_made_is_no_failure_and_no_change() {
    let server = Simulated::start(Habits::default(), json!([]));
    let theirs = Event::OtherWrites("ann".into(), json!({"note": "x"}));
    server.on("POST ann", theirs);
    let result = server.one(json!({"name": "ann", "note": "x"})).run();
    assert!(!result.failed() && !result.changed(), "{result}");
    assert_eq!(server.writes(), ["POST ann"]);
}

#[test]
fn after_a_conflict_the_plan_starts_from_what_the_other_has_written() {
    let server = Simulated::start(with_revisions(), json!([{"name": "ann"}]));
    for teams in [json!(["a"]), json!(["a", "b"])] {
        let theirs = Event::OtherWrites("ann".into(), json!({"teams": teams}));
        server.on("PATCH ann", theirs);
    }
    let task = server.one(json!({"name": "ann", "teams": ["c"], "append": true}));
    let result = task.run();
    assert_eq!(server.object("ann"), json!({"teams": ["a", "b", "c"]}));
    assert_eq!(result["diff"]["before"]["teams"], json!(["a", "b"]).into());
}

#[test]
fn a_conflict_that_is_about_the_write_itself_is_not_tried_again() {
    let server = Simulated::start(Habits::default(), json!([]));
    server.on("POST ann", Event::Fail(Failure::Conflict));
    let result = server.one(json!({"name": "ann"})).run();
    assert_eq!(result.msg(), "entry ann: Conflict");
    assert!(!result.changed());
    assert_eq!(server.writes(), ["POST ann"]);
}

#[test]
fn a_writer_who_is_always_quicker_fails_the_task_after_ten_attempts() {
    let server = Simulated::start(with_revisions(), json!([{"name": "ann"}]));
    for count in 0..20 {
        let theirs = Event::OtherWrites("ann".into(), json!({"count": count}));
        server.on("PATCH ann", theirs);
    }
    let result = server.one(json!({"name": "ann", "note": "x"})).run();
    assert_eq!(result.msg(), "entry ann: Conflict");
    assert_eq!(server.writes().len(), 10);
}

#[test]
fn an_object_that_another_deletes_before_the_update_is_created() {
    let server = Simulated::start(Habits::default(), json!([{"name": "ann"}]));
    server.on("PATCH ann", Event::OtherDeletes("ann".into()));
    let entries = json!([{"name": "ann", "note": "x"}]);
    let result = server.many(json!({"entries": entries})).run();
    assert_eq!(account(&result), ["ann create done*"]);
    assert_eq!(server.object("ann"), json!({"note": "x"}));
}

#[test]
fn an_object_that_another_protects_before_the_purge_stays() {
    let server = Simulated::start(with_revisions(), json!([{"name": "a"}, {"name": "b"}]));
    let theirs = Event::OtherWrites("b".into(), json!({"builtin": true}));
    server.on("DELETE b", theirs);
    let task = server.many(json!({"entries": [{"name": "a"}], "purge": true}));
    let result = task.run();
    assert!(!result.failed() && !result.changed(), "{result}");
    assert_eq!(server.names(), ["a", "b"]);
}

/// In pages of two. Deleting `a` between the first two makes a listing skip `c`.
fn with_shifting_pages(listing: Listing) -> std::sync::Arc<Simulated> {
    let habits = Habits {
        listing,
        page_size: Some(2),
        if_name_is_taken: Taken::Overwrite,
        ..Habits::default()
    };
    let objects = ["a", "b", "c", "d"].map(|name| json!({"name": name, "teams": ["ops"]}));
    let server = Simulated::start(habits, json!(objects));
    server.on("LIST 2", Event::OtherDeletes("a".into()));
    server
}

#[test]
fn an_object_that_a_paged_listing_skips_is_not_taken_for_missing() {
    for listing in [Listing::Full, Listing::NamesOnly, Listing::OnlyWay] {
        let server = with_shifting_pages(listing);
        server
            .many(json!({"entries": [{"name": "c", "note": "x"}]}))
            .run();
        assert_eq!(server.object("c"), json!({"note": "x", "teams": ["ops"]}));

        let server = with_shifting_pages(listing);
        server
            .many(json!({"entries": [{"name": "c", "state": "absent"}]}))
            .run();
        assert_eq!(server.names(), ["b", "d"]);

        let server = with_shifting_pages(listing);
        server
            .many(json!({"entries": [{"name": "b"}], "purge": true}))
            .run();
        assert_eq!(server.names(), ["b"]);
    }
}

#[test]
fn a_delete_is_tried_again_even_if_a_listing_skips_its_object() {
    let server = with_shifting_pages(Listing::OnlyWay);
    // The two listings that the plan rests on pass undisturbed.
    for _ in 0..2 {
        server
            .state()
            .events
            .insert(0, ("LIST 2".into(), Event::Ignore));
    }
    server.on("DELETE c", Event::Fail(Failure::Conflict));
    let entries = json!([{"name": "b"}, {"name": "d"}]);
    server.state().objects[0].1["builtin"] = json!(true);
    let result = server
        .many(json!({"entries": entries, "purge": true, "wait": "1ms"}))
        .run();
    assert!(!server.names().contains(&"c".into()), "{result}");
}

#[test]
fn a_list_that_loses_an_object_during_every_listing_fails_the_purge() {
    let habits = Habits {
        page_size: Some(10),
        ..Habits::default()
    };
    let objects: Vec<_> = (0..20).map(|n| json!({"name": n.to_string()})).collect();
    let server = Simulated::start(habits, json!(objects));
    for number in 0..9 {
        server.on("LIST 2", Event::OtherDeletes(number.to_string()));
    }
    let result = server
        .many(json!({"entries": [{"name": "19"}], "purge": true}))
        .run();
    assert!(
        result.msg().starts_with("cannot get the whole list"),
        "{result}"
    );
    assert_eq!(server.writes(), [""; 0]);
}
