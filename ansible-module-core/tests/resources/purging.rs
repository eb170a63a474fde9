//! What a purge deletes, and what it must not.

use ansible_module_core::testing::TaskResult;
use serde_json::{Value as Json, json};

use crate::simulated::modules::account;
use crate::simulated::server::{Children, Habits, Listing, Simulated, Taken};

const LISTINGS: [Listing; 3] = [Listing::Full, Listing::NamesOnly, Listing::OnlyWay];

fn named(names: &[&str]) -> Json {
    names.iter().map(|name| json!({"name": name})).collect()
}

fn purge(server: &Simulated, entries: Json) -> TaskResult {
    server
        .many(json!({"entries": entries, "purge": true, "wait": "1ms"}))
        .run()
}

fn with_children(children: Children) -> Habits {
    Habits {
        children,
        ..Habits::default()
    }
}

#[test]
fn an_object_that_the_task_spells_otherwise_is_not_purged() {
    for (stored, spelling) in [("ann", "ann "), ("ann", "Ann"), ("zoé", "zoe\u{301}")] {
        for (listing, purges_first) in [
            (LISTINGS[0], false),
            (LISTINGS[1], true),
            (LISTINGS[2], false),
        ] {
            // Only a reading by the key can show that, so here the creation has to.
            if listing == Listing::OnlyWay && !spelling.is_ascii() {
                continue;
            }
            let habits = Habits {
                listing,
                purges_first,
                folds_names: true,
                if_name_is_taken: Taken::Overwrite,
                ..Habits::default()
            };
            let server = Simulated::start(habits, json!([{"name": stored, "teams": ["ops"]}]));
            let task =
                server.many(json!({"entries": [{"name": spelling}], "purge": true, "wait": "1ms"}));
            for result in [task.check(), task.run()] {
                assert!(
                    result.msg().contains("spell it as the server does"),
                    "{spelling} {listing:?}: {result}"
                );
            }
            assert_eq!(server.writes(), [""; 0]);
        }
    }
}

#[test]
fn a_new_object_that_the_server_spells_otherwise_stops_the_purge() {
    let habits = Habits {
        folds_names: true,
        ..Habits::default()
    };
    let server = Simulated::start(habits, named(&["old"]));
    let result = purge(&server, named(&["Ann"]));
    assert_eq!(
        account(&result),
        ["Ann create failed*", "old delete not_tried"]
    );
    assert_eq!(server.names(), ["old", "ann"]);
}

#[test]
fn a_purge_that_comes_first_does_not_guess_that_two_spellings_differ() {
    for (purges_first, is_refused) in [(true, true), (false, false)] {
        let habits = Habits {
            purges_first,
            ..Habits::default()
        };
        let server = Simulated::start(habits, named(&["ann"]));
        assert_eq!(purge(&server, named(&["Ann"])).failed(), is_refused);
        assert_eq!(server.names(), [if is_refused { "ann" } else { "Ann" }]);
    }
}

#[test]
fn the_author_protects_an_object_by_what_is_stored() {
    for listing in LISTINGS {
        let habits = Habits {
            listing,
            ..Habits::default()
        };
        let objects = json!([{"name": "admin", "builtin": true}, {"name": "ann"}, {"name": "old"}]);
        let server = Simulated::start(habits, objects);
        let result = purge(&server, named(&["ann"]));
        assert_eq!(account(&result), ["ann keep done", "old delete done*"]);
        assert_eq!(server.names(), ["admin", "ann"]);

        purge(
            &server,
            json!([{"name": "ann"}, {"name": "admin", "state": "absent"}]),
        );
        assert_eq!(server.names(), ["ann"]);
    }
}

#[test]
fn a_listed_child_that_goes_with_its_parent_fails_the_task() {
    for listing in LISTINGS {
        for lag in [0, 1] {
            let habits = Habits {
                listing,
                lag,
                ..with_children(Children::GoAlong)
            };
            let server = Simulated::start(habits, named(&["ann", "ann.key"]));
            let arguments =
                json!({"entries": [{"name": "ann.key"}], "purge": true, "wait": "30ms"});
            let result = server.many(arguments).run();
            assert!(
                result.failed() && result.changed(),
                "{listing:?} {lag}: {result}"
            );
        }
    }
}

#[test]
fn a_child_that_has_gone_with_its_parent_is_not_made_anew_from_a_part_of_its_properties() {
    for is_batched in [false, true] {
        let habits = Habits {
            purges_first: true,
            is_batched,
            ..with_children(Children::GoAlong)
        };
        let objects = json!([{"name": "ann"}, {"name": "ann.key", "teams": ["ops"]}]);
        let server = Simulated::start(habits, objects);
        let result = purge(&server, json!([{"name": "ann.key", "note": "x"}]));
        assert!(
            result
                .msg()
                .contains("along with an object that the task has deleted"),
            "{result}"
        );
        assert_eq!(server.names(), [""; 0]);
    }
}

#[test]
fn a_protected_child_that_goes_with_its_parent_fails_the_task() {
    for listing in LISTINGS {
        let habits = Habits {
            listing,
            ..with_children(Children::GoAlong)
        };
        let objects =
            json!([{"name": "ann"}, {"name": "ann.key", "builtin": true}, {"name": "bob"}]);
        let server = Simulated::start(habits, objects);
        let result = purge(&server, named(&["bob"]));
        assert!(
            result.msg().starts_with("entry ann.key: it was to stay"),
            "{result}"
        );
        assert!(result.changed());
    }
}

#[test]
fn a_parent_and_its_children_all_go() {
    let names = ["a", "a.b", "a.b.c", "x.y", "x", "x.z", "kept"];
    for children in [Children::Prevent, Children::GoAlong] {
        for is_batched in [false, true] {
            let habits = Habits {
                is_batched,
                ..with_children(children)
            };
            let server = Simulated::start(habits, named(&names));
            let task = server.many(json!({"entries": [{"name": "kept"}], "purge": true}));
            task.assert_idempotent();
            assert_eq!(server.names(), ["kept"]);
        }
    }
}

#[test]
fn a_parent_whose_child_stays_fails_unchanged() {
    let server = Simulated::start(with_children(Children::Prevent), named(&["a", "a.b"]));
    let result = purge(&server, named(&["a.b"]));
    assert_eq!(account(&result), ["a.b keep done", "a delete failed"]);
    assert_eq!(server.writes(), ["DELETE a", "DELETE a"]);
}

#[test]
fn a_purge_can_come_first() {
    for (purges_first, left) in [(false, "www:CNAME"), (true, "www:A")] {
        let habits = Habits {
            purges_first,
            has_rivals: true,
            ..Habits::default()
        };
        let server = Simulated::start(habits, named(&["www:CNAME"]));
        assert_eq!(purge(&server, named(&["www:A"])).failed(), !purges_first);
        assert_eq!(server.names(), [left]);
    }
}

#[test]
fn an_object_that_a_delete_only_resets_is_reset_once() {
    let habits = Habits {
        only_resets: true,
        ..Habits::default()
    };
    let ports = json!([
        {"name": "eth0", "note": "uplink"},
        {"name": "eth1", "note": "default", "teams": ["a"]},
        {"name": "eth2", "note": "default", "zone": "north"},
        {"name": "eth3", "note": "x"},
    ]);
    let server = Simulated::start(habits, ports);
    let deleted = server.one(json!({"name": "eth3", "state": "absent"}));
    assert_eq!(
        "reset",
        deleted.assert_idempotent()["diff"]["after"]["state"]
    );

    let overridden = server.many(json!({"entries": [{"name": "eth0"}], "purge": true}));
    let result = overridden.assert_idempotent();
    assert_eq!(account(&result), ["eth0 keep done", "eth1 delete done*"]);
    assert_eq!(server.writes(), ["DELETE eth3", "DELETE eth1"]);
}

#[test]
fn a_key_that_cannot_stand_in_an_address_fails_the_dry_run_too() {
    for listing in LISTINGS {
        let habits = Habits {
            listing,
            ..Habits::default()
        };
        let server = Simulated::start(habits, named(&["ann", " "]));
        let task = server.many(json!({"entries": [{"name": "bob"}], "purge": true}));
        for result in [task.check(), task.run()] {
            assert_eq!(
                result.msg(),
                "entry  : a blank name cannot stand in an address"
            );
        }
        assert_eq!(server.writes(), [""; 0]);
    }
}

#[test]
fn a_list_of_only_absent_items_does_not_purge_everything() {
    let server = Simulated::start(Habits::default(), named(&["ann"]));
    let result = purge(&server, json!([{"name": "bob", "state": "absent"}]));
    assert!(
        result
            .msg()
            .starts_with("cannot purge with only absent items"),
        "{result}"
    );
    assert_eq!(server.names(), ["ann"]);
}
