//! The items of a property that is a list, and keys of several parts.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ansible_module_core::__private::macros::FromOutput;
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Outcome, Policy, Properties, Resource, ResourceSet, Server, State, Stored,
};
use ansible_module_core::testing::Task;
use serde_json::{Value as Json, json};

use crate::simulated::server::{Habits, Simulated, Update};

/// What each kind of server holds of a property after a task has given it.
#[track_caller]
fn assert_becomes(property: &str, stored: Json, wanted: Json, expected: Json) {
    for update in [Update::Merge, Update::ReplaceKeys, Update::ReplaceObject] {
        let habits = Habits {
            update,
            ..Habits::default()
        };
        let server = Simulated::start(habits, json!([{"name": "it", property: stored}]));
        server
            .one(json!({"name": "it", property: wanted}))
            .assert_idempotent();
        assert_eq!(server.object("it")[property], expected, "{update:?}");
    }
}

#[test]
fn an_item_keeps_its_suboptions_when_its_list_changes() {
    let api = json!({"service": "api", "zones": ["a"], "id": 7});
    for property in ["grants", "keyed_grants"] {
        assert_becomes(
            property,
            json!([api]),
            json!([{"service": "db"}, {"service": "api"}]),
            json!([{"service": "db"}, api]),
        );
    }
}

#[test]
fn an_item_with_a_key_keeps_the_rest_when_it_changes() {
    assert_becomes(
        "keyed_grants",
        json!([{"service": "db"}, {"service": "api", "zones": ["a"], "level": 1, "id": 7}]),
        json!([{"service": "api", "level": 2}]),
        json!([{"service": "api", "zones": ["a"], "level": 2, "id": 7}]),
    );
}

#[test]
fn two_items_with_one_key_are_refused() {
    let server = Simulated::start(Habits::default(), json!([]));
    let grants = json!([{"service": "api", "level": 1}, {"service": "api", "level": 2}]);
    let result = server
        .one(json!({"name": "it", "keyed_grants": grants}))
        .run();
    assert_eq!(
        result.msg(),
        "entry it: keyed_grants has two items with the same service"
    );
}

#[test]
fn an_exact_item_loses_the_suboptions_that_the_task_leaves_out() {
    assert_becomes(
        "exact_grants",
        json!([{"service": "api", "zones": ["a"], "id": 7}]),
        json!([{"service": "api"}]),
        json!([{"service": "api", "id": 7}]),
    );
}

#[derive(ModuleArgs, Properties)]
struct Access {
    /// Whether it allows writing.
    write: Option<bool>,
}

/// A port and a user.
type Pair = (u16, String);

static GRANTED: Mutex<BTreeMap<Pair, Option<bool>>> = Mutex::new(BTreeMap::new());

struct Accesses;

impl Resource for Accesses {
    type Key = Pair;
    type Properties = Access;

    fn server(&self) -> Server {
        Server::by_hand("access", &crate::fake::address())
    }

    fn read(&mut self, key: &Pair) -> Result<Option<Stored<Access>>> {
        let granted = GRANTED.lock().unwrap();
        Ok(granted.get(key).map(|&write| Access { write }.into()))
    }

    fn create(&mut self, _: &Permit, key: &Pair, wanted: Changes<Access>) -> Result<()> {
        GRANTED
            .lock()
            .unwrap()
            .insert(key.clone(), wanted.after().write);
        Ok(())
    }

    fn update(
        &mut self,
        permit: &Permit,
        key: &Pair,
        _: &Stored<Access>,
        changes: Changes<Access>,
    ) -> Result<()> {
        self.create(permit, key, changes)
    }

    fn delete(&mut self, _: &Permit, key: &Pair, _: &Stored<Access>) -> Result<()> {
        GRANTED.lock().unwrap().remove(key);
        Ok(())
    }
}

impl ResourceSet for Accesses {
    fn list(&mut self) -> Result<Vec<(Pair, Stored<Access>)>> {
        let granted = GRANTED.lock().unwrap().clone().into_iter();
        Ok(granted
            .map(|(key, write)| (key, Access { write }.into()))
            .collect())
    }

    fn may_purge(&self, _: &Pair, _: &Stored<Access>) -> bool {
        true
    }
}

/// Let only ann write, on port 80.
#[derive(ModuleArgs)]
#[module(name = "accesses", check_mode)]
struct AccessModule;

#[derive(ModuleOutput)]
struct Output {
    /// What was done.
    accesses: Vec<Outcome<Pair, Access>>,
}

impl Module for AccessModule {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        let access = Access { write: Some(true) };
        let items = vec![((80, "ann".to_owned()), State::Present, access)];
        let policy = Policy::new().purge(true);
        ctx.reconcile_set(&mut Accesses, items, policy, |accesses| Output { accesses })
    }
}

#[test]
fn a_key_of_two_parts_stays_typed() {
    GRANTED.lock().unwrap().insert((443, "a/b".into()), None);
    let granted = || GRANTED.lock().unwrap().clone();
    let result = Task::<AccessModule>::new(json!({}))
        .watch(granted)
        .assert_idempotent();
    assert_eq!(granted(), [((80, "ann".into()), Some(true))].into());
    assert_eq!("80/ann", result["accesses"][0]["name"]);

    let outcomes = Vec::<Outcome<Pair, Access>>::from_output(result["accesses"].clone()).unwrap();
    assert_eq!(outcomes[1].key(), &(443, "a/b".into()));
}
