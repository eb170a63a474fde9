//! A resource and a set that implement only what they must.

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Clearable, Policy, Properties, Resource, ResourceSet, Server, State, Stored,
};
use ansible_module_core::testing::{Task, TaskResult};
use serde_json::json;

use crate::fake::{self, given, last_body, requests};
use crate::thing::{list, write};

#[derive(ModuleArgs, Properties)]
struct Lamp {
    /// Any text will do.
    #[property(compare = always::<str>)]
    label: Option<String>,
    /// Any colour will do.
    #[property(compare = always::<Colour>)]
    colour: Option<Colour>,
    /// Its power.
    watts: Option<Clearable<u32>>,
    /// A secret.
    #[property(write_only)]
    password: Option<Secret<String>>,
}

#[derive(Choices, Clone)]
enum Colour {
    Red,
}

fn always<T: ?Sized>(_: &T, _: &T) -> bool {
    true
}

struct Lamps;

impl Resource for Lamps {
    type Key = String;
    type Properties = Lamp;

    fn server(&self) -> Server {
        Server::merges("lamp", &fake::address())
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Lamp>>> {
        let found = self.list()?.into_iter().find(|(listed, _)| listed == name);
        Ok(found.map(|(_, lamp)| lamp))
    }

    fn create(&mut self, _: &Permit, name: &String, wanted: Changes<Lamp>) -> Result<()> {
        write("POST", name, wanted.body())
    }

    fn update(
        &mut self,
        _: &Permit,
        name: &String,
        _: &Stored<Lamp>,
        changes: Changes<Lamp>,
    ) -> Result<()> {
        write("PATCH", name, changes.body())
    }

    fn delete(&mut self, _: &Permit, name: &String, _: &Stored<Lamp>) -> Result<()> {
        write("DELETE", name, Dict::new())
    }
}

impl ResourceSet for Lamps {
    fn list(&mut self) -> Result<Vec<(String, Stored<Lamp>)>> {
        let mut lamps = Vec::new();
        for (name, object) in list()? {
            lamps.push((name, Stored::from_server(&object)?));
        }
        Ok(lamps)
    }

    fn may_purge(&self, _: &String, _: &Stored<Lamp>) -> bool {
        true
    }
}

/// Manage a lamp.
#[derive(ModuleArgs)]
#[module(name = "lamp")]
struct LampModule {
    /// The one lamp that the set is to have.
    name: Option<String>,
    #[arg(flatten)]
    lamp: Lamp,
}

#[derive(ModuleOutput)]
struct Output {
    /// How many lamps were looked at.
    count: usize,
}

impl Module for LampModule {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        let policy = Policy::new()
            .purge(true)
            .wait(Some(std::time::Duration::from_millis(1)));
        let Some(name) = self.name else {
            ctx.reconcile(&mut Lamps, &"it".into(), State::Present, &self.lamp, policy)?;
            return Ok(Output { count: 1 });
        };
        let items = vec![(name, State::Present, self.lamp)];
        ctx.reconcile_set(&mut Lamps, items, policy, |lamps| Output {
            count: lamps.len(),
        })
    }
}

#[track_caller]
fn succeeds(arguments: serde_json::Value) -> TaskResult {
    let result = Task::<LampModule>::new(arguments).run();
    assert!(!result.failed(), "{result}");
    result
}

#[test]
fn everything_is_ready_and_needs_its_password_set() {
    given(json!({}));
    assert!(succeeds(json!({"password": "word"})).changed());
    assert!(succeeds(json!({"name": "it", "password": "word"})).changed());
    succeeds(json!({"name": "other"}));
    assert_eq!(
        requests(),
        ["PATCH it", "PATCH it", "POST other", "DELETE it"]
    );
}

#[test]
fn a_compare_function_sees_neither_a_blank_nor_an_unknown_choice() {
    for (stored, wanted, differs) in [
        (json!({"label": "a"}), json!({"label": "b"}), false),
        (json!({"label": ""}), json!({"label": "b"}), true),
        (json!({"colour": "mauve"}), json!({"colour": "red"}), true),
    ] {
        given(stored);
        assert_eq!(succeeds(wanted).changed(), differs);
    }
}

#[test]
fn a_cleared_property_is_null_to_the_server() {
    given(json!({"watts": 40}));
    succeeds(json!({"watts": ""}));
    assert_eq!(last_body(), json!({"watts": null}));
}
