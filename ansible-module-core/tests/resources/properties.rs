//! What holds for any sequence of tasks.

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};
use fastrand::Rng;

use crate::server::{AccountModule, SERVER};

/// Each option with the server's name for it, and a few values that it can take.
fn options() -> Vec<(&'static str, &'static str, Value)> {
    vec![
        ("email", "email", json!(["a@x", "A@X", "b@x"])),
        ("admin", "isAdmin", json!([true, false, null])),
        (
            "region",
            "region",
            json!(["north", "north", "north", "south"]),
        ),
        ("expiry", "expiry", json!([0, 30, ""])),
        ("teams", "teams", json!([[], ["a"], ["c", "a"], ["b", "c"]])),
        (
            "domains",
            "domains",
            json!([[], ["x."], ["x", "y"], ["y.", "y"]]),
        ),
        (
            "routes",
            "routes",
            json!([[], [{"port": 1}], [{"port": 2, "token": "route-token"}, {"port": 1}]]),
        ),
        (
            "labels",
            "labels",
            json!([{}, {"x": "1"}, {"x": "", "y": "2"}, {"y": ""}]),
        ),
        (
            "extra",
            "extra",
            json!([{}, {"a": 1}, {"a": {"b": null, "c": 1}}, {"a": {"b": [2]}}, {"a": null}]),
        ),
        (
            "quota",
            "quota",
            json!([{"hard": 1}, {"soft": 2}, {"soft": 3, "hard": 4}]),
        ),
        ("api_key", "api_key", json!(["first-key", "second-key"])),
        ("password", "password", json!(["first-word", "second-word"])),
    ]
}

fn random_task(random: &mut Rng) -> Dict {
    let mut arguments = Dict::new().with("append", random.u8(..4) == 0);
    if random.u8(..8) == 0 {
        arguments.insert("state", "absent");
    }
    if random.bool() {
        arguments.insert("update_password", "on_create");
    }
    for (name, _, values) in options() {
        if random.bool() {
            let value = random.choice(values.as_list().unwrap()).unwrap();
            arguments.insert(name, value.clone());
        }
    }
    arguments
}

fn take_writes() -> Vec<Dict> {
    SERVER.with_borrow_mut(|server| std::mem::take(&mut server.writes))
}

#[test]
fn a_dry_run_predicts_a_second_run_is_idle_and_nothing_unasked_is_sent() {
    SERVER.with_borrow_mut(|server| server.can_check_passwords = true);
    let mut random = Rng::with_seed(11);
    let mut methods = Vec::new();
    for _ in 0..600 {
        let arguments = random_task(&mut random);
        let task = Task::<AccountModule>::new(arguments.clone());

        let dry = task.check();
        assert_eq!(take_writes(), [], "{arguments}");
        let real = task.run();
        assert_eq!(dry.to_string(), real.to_string(), "{arguments}");

        let writes = take_writes();
        assert_eq!(writes.len(), usize::from(real.changed()), "{arguments}");
        for write in writes {
            for (name, server_name, _) in options() {
                let is_sent = write["body"]
                    .as_dict()
                    .is_some_and(|body| body.contains_key(server_name));
                assert!(
                    !is_sent || !arguments[name].is_null(),
                    "{arguments} sent {write}"
                );
            }
            methods.push(write["method"].clone());
        }

        let again = task.run();
        assert!(
            !again.changed() && take_writes().is_empty(),
            "{arguments}: {again}"
        );
    }
    for method in ["POST", "PATCH", "DELETE"] {
        let count = methods.iter().filter(|made| method == **made).count();
        assert!(count > 20, "only {count} of {method}");
    }
}
