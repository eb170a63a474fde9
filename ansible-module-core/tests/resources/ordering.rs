//! Lists whose order counts.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::simulated::server::{Event, Habits, Simulated};

fn named(names: &str) -> Json {
    names.split(' ').map(|name| json!({"name": name})).collect()
}

fn firewall(habits: Habits, rules: &str) -> Arc<Simulated> {
    let habits = Habits {
        is_ordered: true,
        ..habits
    };
    Simulated::start(habits, named(rules))
}

#[test]
fn the_listed_items_end_in_the_tasks_order_and_the_others_stay() {
    for (stored, listed, expected) in [
        ("deny_all", "allow_ssh deny_all", "allow_ssh deny_all"),
        ("c b a", "a b c", "a b c"),
        ("x b y a z", "a b", "x a b y z"),
        ("a x b", "a new b", "a x new b"),
    ] {
        let server = firewall(Habits::default(), stored);
        let result = server
            .many(json!({"entries": named(listed)}))
            .assert_idempotent();
        assert_eq!(server.names().join(" "), expected);

        let entries = result["diff"].as_list();
        let diff = entries.map_or(&result["diff"], |entries| entries.last().unwrap());
        assert_eq!(diff["after"]["order"], json!(server.names()).into());
    }
}

#[test]
fn an_order_that_the_writes_bring_about_needs_no_call() {
    let server = firewall(Habits::default(), "a old");
    let task = server.many(json!({"entries": named("a b"), "purge": true}));
    task.assert_idempotent();
    assert_eq!(server.writes(), ["POST b", "DELETE old"]);
}

#[test]
fn a_new_order_that_is_ignored_fails_the_task() {
    let server = firewall(Habits::default(), "b a");
    server.on("ORDER all", Event::Ignore);
    let result = server
        .many(json!({"entries": named("a b"), "wait": "1ms"}))
        .run();
    assert!(
        result
            .msg()
            .starts_with("cannot put the list in the task's order"),
        "{result}"
    );
    assert!(result.changed());
}

#[test]
fn an_item_that_the_server_spells_otherwise_is_not_left_out_of_the_order() {
    let habits = Habits {
        folds_names: true,
        ..Habits::default()
    };
    for stored in ["deny_all allow_ssh", "deny_all"] {
        let server = firewall(habits, stored);
        let task = server.many(json!({"entries": named("Allow_SSH deny_all"), "wait": "1ms"}));
        let result = task.run();
        assert!(
            result.msg().contains("spell it as the server does"),
            "{result}"
        );
    }
}
