//! How much a list asks of its server, and what it tells of that.

use std::sync::Arc;

use ansible_module_core::testing::TaskResult;
use serde_json::{Value as Json, json};

use crate::simulated::server::{Event, Failure, Habits, Listing, Simulated};

pub fn numbered(count: usize, note: &str) -> Json {
    (0..count)
        .map(|n| json!({"name": format!("e{n}"), "note": note, "zone": "north"}))
        .collect()
}

fn with_a_hundred(listing: Listing, is_independent: bool) -> Arc<Simulated> {
    let habits = Habits {
        listing,
        is_independent,
        ..Habits::default()
    };
    Simulated::start(habits, numbered(100, "old"))
}

/// The requests of a task that names these entries.
fn requests(server: &Simulated, entries: Json) -> String {
    server.settle();
    let result = server
        .many(json!({"entries": entries, "parallelism": 1}))
        .run();
    assert!(!result.failed(), "{result}");
    server.state().requests.join(", ")
}

#[test]
fn a_list_that_is_unchanged_reads_only_what_its_listing_does_not_show() {
    for (listing, expected) in [
        (Listing::Full, "LIST 1"),
        (Listing::NamesOnly, "LIST 1, GET e0, GET e1"),
        (Listing::OnlyWay, "LIST 1, LIST 1"),
    ] {
        assert_eq!(
            requests(&with_a_hundred(listing, false), numbered(2, "old")),
            expected
        );
    }
}

#[test]
fn an_ordered_list_that_is_unchanged_is_not_listed_again() {
    let habits = Habits {
        is_ordered: true,
        ..Habits::default()
    };
    let server = Simulated::start(habits, numbered(2, "old"));
    assert_eq!(requests(&server, numbered(2, "old")), "LIST 1, LIST 1");
}

#[test]
fn only_what_may_have_changed_is_read_back() {
    let entries = json!([{"name": "e0"}, {"name": "e1", "note": "new"}]);
    for (listing, is_independent, expected) in [
        (
            Listing::Full,
            false,
            "LIST 1, GET e1, PATCH e1, LIST 1, GET e1",
        ),
        (
            Listing::NamesOnly,
            true,
            "LIST 1, GET e0, GET e1, PATCH e1, LIST 1, GET e1",
        ),
        (
            Listing::NamesOnly,
            false,
            "LIST 1, GET e0, GET e1, PATCH e1, LIST 1, GET e0, GET e1",
        ),
        (
            Listing::OnlyWay,
            false,
            "LIST 1, LIST 1, PATCH e1, LIST 1, LIST 1",
        ),
    ] {
        let server = with_a_hundred(listing, is_independent);
        assert_eq!(requests(&server, entries.clone()), expected);
    }
}

#[test]
fn a_server_that_can_only_list_is_not_read_for_each_item() {
    let server = with_a_hundred(Listing::OnlyWay, false);
    let requests = requests(&server, numbered(200, "new"));
    // The first update, and the first creation.
    assert_eq!(requests.matches("GET").count(), 2);
}

#[test]
fn replacements_that_would_need_too_many_listings_are_refused() {
    let habits = Habits {
        listing: Listing::OnlyWay,
        ..Habits::default()
    };
    let server = Simulated::start(habits, numbered(1001, "old"));
    let entries: Json = (0..1000)
        .map(|n| json!({"name": format!("e{n}"), "zone": "south"}))
        .collect();
    let result = server
        .many(json!({"entries": entries, "recreate": true}))
        .diff(false)
        .check();
    assert!(
        result.msg().ends_with("replace at most 999 in one task"),
        "{}",
        result.msg()
    );
}

#[test]
fn the_items_of_a_failed_task_that_are_unchanged_are_brief() {
    let server = Simulated::start(Habits::default(), numbered(300, "old"));
    let mut entries = numbered(300, "old");
    entries[7]["note"] = json!("new");
    entries[200]["note"] = json!("new");
    server.on("PATCH e200", Event::Fail(Failure::Invalid));
    let result = server.many(json!({"entries": entries})).run();

    let items = result["entries"].as_list().unwrap();
    assert_eq!(items.len(), 300);
    let in_full = items.iter().filter(|item| item.get("before").is_some());
    let names: Vec<_> = in_full.map(|item| item["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["e7", "e200"]);
}

/// The debug lines of the phases, without their times.
fn phases(result: &TaskResult) -> Vec<String> {
    let shown = result["invocation"].to_string();
    let mut lines = Vec::new();
    for rest in shown.split("entry list: ").skip(1) {
        let (phase, time) = rest.split_once(" in ").unwrap();
        assert!(
            time.starts_with(|sign: char| sign.is_ascii_digit()),
            "{rest}"
        );
        lines.push(phase.to_owned());
    }
    lines
}

#[test]
fn the_third_verbosity_shows_the_count_and_the_time_of_each_phase() {
    let server = Simulated::start(Habits::default(), numbered(5, "old"));
    let verbose = |entries| json!({"entries": entries, "purge": true, "_ansible_verbosity": 3});
    let result = server.many(verbose(numbered(3, "new"))).run();
    let expected = [
        "listed 5",
        "read 5",
        "planned 5",
        "wrote 3",
        "read back 3",
        "purged 2",
        "read back 2",
    ];
    assert_eq!(phases(&result), expected);

    server.on("PATCH e1", Event::Fail(Failure::Invalid));
    let result = server.many(verbose(numbered(3, "newer"))).run();
    assert_eq!(phases(&result)[3..], ["wrote 2", "read back 2"]);

    let result = server
        .many(verbose(json!([{"name": "e0", "zone": "south"}])))
        .run();
    assert_eq!(phases(&result), ["listed 3", "read 3", "planned 2"]);
}
