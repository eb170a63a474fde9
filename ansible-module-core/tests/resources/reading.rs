//! Servers send values in other forms than they take, and some that no option could hold.

use ansible_module_core::resource::Stored;
use serde_json::json;

use crate::fake::{self, given, last_body, stored};
use crate::thing::{COMPARISONS, Thing, changes, failure, plain, task};

#[test]
fn a_value_in_another_form_is_read() {
    for (name, sent, wanted) in [
        ("ratio", json!("1.500000"), json!(1.5)),
        ("ratio", json!(2), json!(2.0)),
        ("limit", json!("5"), json!(5)),
        ("limit", json!(5.0), json!(5)),
        ("limit", json!(""), json!("")),
        ("count", json!(""), json!(0)),
        ("note", json!(5), json!("5")),
        ("note", json!(true), json!("true")),
        ("active", json!(1), json!(true)),
        ("active", json!("False"), json!(false)),
        ("code", json!(12), json!("12")),
        ("size", json!("1K"), json!(1024)),
        ("size", json!(1024.0), json!("1K")),
        ("ttl", json!(5400), json!("1h30m")),
        ("ttl", json!("1m30s"), json!(90)),
        ("document", json!({"a": [1]}), json!({"a": [1]})),
        ("config", json!([]), json!({})),
        (
            "config",
            json!({"a": "1", "b": null, "c": ""}),
            json!({"a": 1}),
        ),
        ("tags", json!({}), json!([])),
        ("tags", json!(""), json!([])),
        ("tags", json!([1, 2]), json!(["2", "1"])),
        ("routes", json!([{"port": "53"}]), json!([{"port": 53}])),
        (
            "extra",
            json!({"n": [1, {"m": 2}]}),
            json!({"n": [1.0, {"m": 2.0}]}),
        ),
    ] {
        given(json!({name: sent}));
        assert!(!changes(json!({name: wanted})), "{name}: {sent}");
    }
}

#[test]
fn values_that_only_look_alike_differ() {
    for (name, sent, wanted) in [
        ("limit", json!("5"), json!(6)),
        ("ratio", json!(""), json!(0)),
        ("note", json!(""), json!("0")),
        ("note", json!("a"), json!("")),
        ("extra", json!({"n": [1]}), json!({"n": [1, 1]})),
        ("extra", json!({"n": [1, 2]}), json!({"n": [1, 3]})),
        (
            "extra",
            json!({"n": [{"a": 1, "b": 1}]}),
            json!({"n": [{"a": 1}]}),
        ),
        (
            "extra",
            json!({"n": [{"a": 1}]}),
            json!({"n": [{"a": 1, "b": 1}]}),
        ),
        ("extra", json!({"n": "1"}), json!({"n": 1})),
        (
            "routes",
            json!([{"port": 1}, {"port": 2}]),
            json!([{"port": 1}]),
        ),
        (
            "routes",
            json!([{"port": 1}]),
            json!([{"port": 1}, {"port": 2}]),
        ),
    ] {
        given(json!({name: sent}));
        assert!(changes(json!({name: wanted})), "{name}: {sent}");
    }
}

#[test]
fn a_missing_key_means_what_the_author_says() {
    given(json!({}));
    fake::with(|fake| fake.omits_zeroes = true);
    assert!(!changes(json!({"active": false, "count": 0})));
    assert!(changes(json!({"active": true, "count": 2})));
    assert!(changes(json!({"active": false})));
    assert_eq!(stored(), json!({"active": false, "count": 2}));
}

#[test]
fn an_unknown_choice_differs_from_any_wanted_one_and_blocks_nothing_else() {
    let bronze = json!({"tier": "bronze", "plan": "bronze", "tiers": ["gold", "bronze"], "by_team": {"a": "bronze", "b": "gold"}});
    given(bronze.clone());
    assert!(changes(
        json!({"note": "x", "by_team": {"b": "silver"}, "server": "replaces_keys"})
    ));
    assert_eq!(
        (&stored()["tier"], &stored()["by_team"]),
        (&json!("bronze"), &json!({"a": "bronze", "b": "silver"}))
    );

    let result =
        task(json!({"tier": "gold", "plan": "", "tiers": ["gold"], "by_team": {"a": "gold"}}))
            .assert_idempotent();
    assert_eq!(
        last_body(),
        json!({"tier": "gold", "plan": null, "tiers": ["gold"], "by_team": {"a": "gold"}})
    );
    assert_eq!("bronze", result["diff"]["before"]["tier"]);
    assert_eq!("bronze", result["diff"]["before"]["by_team"]["a"]);

    given(bronze);
    assert!(
        failure(json!({"tiers": ["silver"], "append": true}))
            .contains("the server's value of `tiers`")
    );
    assert!(changes(json!({"tier": "gold", "append": true})));
    assert!(changes(json!({"state": "absent"})));
}

#[test]
fn a_value_that_does_not_fit_fails_only_a_task_that_names_it() {
    for (object, wanted, expected) in [
        (
            json!({"is_admin": "perhaps"}),
            json!({"admin": true}),
            "`is_admin` does not fit the option admin: it must be a boolean, got 'perhaps'",
        ),
        (
            json!({"limit": 1.5}),
            json!({"limit": 1}),
            "`limit` does not fit the option limit: it must be an integer",
        ),
        (
            json!({"count": -1}),
            json!({"count": 0}),
            "`count` does not fit",
        ),
        (
            json!({"quota": {"soft_limit": "lots"}}),
            json!({"quota": {"soft": 1}}),
            "`quota.soft_limit` does not fit the option quota.soft:",
        ),
        (
            json!({"config": {"a": "lots"}}),
            json!({"config": {"a": 1}}),
            "`config.a` does not fit the option config.a:",
        ),
        (
            json!({"config": [1]}),
            json!({"config": {"a": 1}}),
            "`config` does not fit the option config: it is a list, and not",
        ),
        (
            json!({"tags": {"a": 1}}),
            json!({"tags": []}),
            "`tags` does not fit the option tags: it is an object, and not",
        ),
        (
            json!({"tiers": [{"a": 1}]}),
            json!({"tiers": []}),
            "`tiers` does not fit the option tiers: it is a list, and not",
        ),
        (
            json!({"routes": [{"port": 1}, {}]}),
            json!({"routes": []}),
            "`routes[1].port` does not fit the option routes.port: it is missing",
        ),
        (
            json!({"synonyms": {"a": 1}}),
            json!({"synonyms": {}}),
            "`synonyms.a` does not fit",
        ),
        (
            json!({"note": {"token": "unmarked"}}),
            json!({"note": "x"}),
            "`note` does not fit the option note: it is an object, and not",
        ),
        (
            json!({"pin": "unmarked"}),
            json!({"pin": 4321}),
            "`pin` does not fit the option pin: it is text, and not",
        ),
    ] {
        given(object.clone());
        let message = failure(wanted);
        assert!(
            message.starts_with(&format!("the server's value of {expected}")),
            "{message}"
        );
        assert!(!message.contains("unmarked"));

        fake::with(|fake| fake.update = fake::Update::ReplaceObject);
        assert!(
            changes(json!({"ratio": 0.5, "server": "replaces_object"})),
            "{object}"
        );
        let mut expected = object;
        expected["ratio"] = json!(0.5);
        assert_eq!(stored(), expected);
        assert!(changes(json!({"state": "absent"})));
    }
}

#[test]
fn the_neighbours_of_such_a_value_can_be_changed() {
    given(json!({"quota": {"soft_limit": "lots", "hard": 1}, "config": {"a": "lots", "b": 1}}));
    let result = task(json!({"quota": {"hard": 2}, "config": {"b": 1}})).assert_idempotent();
    assert_eq!(last_body(), json!({"quota": {"hard": 2}}));
    assert_eq!(plain(&result["config"]), json!({"b": 1}));
}

#[test]
fn the_author_can_make_sense_of_such_a_value() {
    given(json!({"code": {"id": "x1"}}));
    assert!(!changes(json!({"code": "x1", "read": "with_code"})));
}

#[test]
fn an_update_by_hand_is_refused_if_it_could_erase_a_value() {
    given(json!({"tier": "bronze"}));
    let message = failure(json!({"note": "x", "server": "by_hand"}));
    assert!(message.contains("`tier` does not fit"), "{message}");
    assert!(changes(json!({"tier": "gold", "server": "by_hand"})));
}

#[test]
fn a_whole_object_needs_the_servers_own() {
    given(json!({"owner": "ann"}));
    for server in ["replaces_keys", "replaces_object"] {
        let message = failure(json!({"note": "x", "read": "by_hand", "server": server}));
        assert!(
            message.starts_with("an update could erase the keys that the module does not declare"),
            "{message}"
        );
    }
}

#[test]
fn an_answer_that_is_no_object_is_an_error() {
    let error = Stored::<Thing>::from_server(&json!(null).into())
        .err()
        .unwrap();
    assert_eq!(error.to_string(), "the server sent null, not an object");
}

#[test]
fn the_members_of_a_set_pair_one_to_one() {
    let (any, udp, tcp) = (
        json!({"port": 53}),
        json!({"port": 53, "protocol": "udp"}),
        json!({"port": 53, "protocol": "tcp"}),
    );
    given(json!({"ports": [udp]}));
    assert!(changes(json!({"ports": [any, udp]})));
    assert_eq!(stored(), json!({"ports": [udp, any]}));

    given(json!({"ports": [tcp, udp]}));
    assert!(!changes(json!({"ports": [any], "append": true})));
    assert!(changes(json!({"ports": [any]})));
    assert_eq!(stored(), json!({"ports": [tcp]}));
}

#[test]
fn a_member_gives_way_to_one_that_has_no_other_partner() {
    let port = |protocol: Option<&str>, remark: Option<&str>| json!({"port": 53, "protocol": protocol, "remark": remark});
    given(
        json!({"ports": [port(Some("tcp"), Some("a")), port(Some("tcp"), Some("b")), port(Some("udp"), Some("b"))]}),
    );
    assert!(!changes(
        json!({"ports": [port(None, None), port(None, Some("b")), port(Some("tcp"), None)]})
    ));
    assert!(!changes(
        json!({"ports": [port(None, None), port(None, Some("a")), port(Some("tcp"), None)]})
    ));
    assert!(changes(
        json!({"ports": [port(None, Some("a")), port(Some("tcp"), Some("a")), port(None, Some("b"))]})
    ));
}

#[test]
fn two_spellings_of_one_member_count_once() {
    given(json!({"hosts": ["A", "a", "b"]}));
    assert!(!changes(json!({"hosts": ["a", "B", "b"]})));
    assert!(changes(json!({"hosts": ["a", "C", "c"]})));
    assert_eq!(stored(), json!({"hosts": ["A", "a", "C"]}));
}

#[test]
fn a_large_set_takes_few_comparisons() {
    let hosts = |prefix: &str| {
        (0..1000)
            .map(|number| format!("{prefix}{number}"))
            .collect::<Vec<_>>()
    };
    given(json!({"hosts": hosts("host")}));
    for (prefix, most) in [("host", 0), ("HOST", 1000)] {
        COMPARISONS.set(0);
        assert!(!task(json!({"hosts": hosts(prefix)})).run().changed());
        assert!(COMPARISONS.get() <= most, "{}", COMPARISONS.get());
    }
}

#[test]
fn a_set_that_would_take_too_many_comparisons_is_refused() {
    let hosts = |numbers: std::ops::Range<usize>| {
        let names: Vec<String> = numbers.map(|number| format!("host{number}")).collect();
        json!({"hosts": names})
    };
    for (stored, wanted, is_refused) in [
        (0..1650, 825..2475, true),
        (0..0, 0..2001, true),
        (0..2500, 0..2501, false),
    ] {
        given(hosts(stored));
        let result = task(hosts(wanted)).diff(false).check();
        assert_eq!(result.failed(), is_refused);
        assert_eq!(result.msg().contains("4000000 comparisons"), is_refused);
    }
}
