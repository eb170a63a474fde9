//! A resource and a set that implement only what they must.

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Clearable, Policy, Properties, Resource, ResourceSet, State, Stored,
};
use ansible_module_core::testing::{Task, TaskResult};
use serde_json::json;

use crate::fake::{given, requests};
use crate::thing::{Thing, list, write};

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

impl ResourceSet for Lamps {
    type Key = String;
    type Properties = Lamp;

    fn list(&mut self) -> Result<Vec<(String, Stored<Lamp>)>> {
        let mut lamps = Vec::new();
        for (name, object) in list()? {
            lamps.push((name, Stored::from_server(&object)?));
        }
        Ok(lamps)
    }

    fn create(&mut self, _: &Permit, name: &String, wanted: Changes<Lamp>) -> Result<()> {
        write("POST", name, wanted.body())
    }

    fn update(&mut self, _: &Permit, name: &String, changes: Changes<Lamp>) -> Result<()> {
        write("PATCH", name, changes.body())
    }

    fn delete(&mut self, _: &Permit, name: &String) -> Result<()> {
        write("DELETE", name, Dict::new())
    }
}

struct OneLamp;

impl Resource for OneLamp {
    type Properties = Lamp;

    fn read(&mut self) -> Result<Option<Lamp>> {
        // Only the resource's own properties may hold a value that does not fit.
        assert!(Thing::from_server(&json!({"count": "many"}).into()).is_err());
        Ok(Some(Lamp::from_server(&list()?[0].1)?))
    }

    fn create(&mut self, permit: &Permit, wanted: Changes<Lamp>) -> Result<()> {
        Lamps.create(permit, &"it".into(), wanted)
    }

    fn update(&mut self, permit: &Permit, changes: Changes<Lamp>) -> Result<()> {
        Lamps.update(permit, &"it".into(), changes)
    }

    fn delete(&mut self, permit: &Permit) -> Result<()> {
        Lamps.delete(permit, &"it".into())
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
            ctx.reconcile_with(&mut OneLamp, State::Present, &self.lamp, policy)?;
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
fn everything_is_ready_may_be_purged_and_needs_its_password_set() {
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
    let mut lamp = Lamp::from_server(&json!({}).into()).unwrap();
    lamp.watts = Some(Clearable::Cleared);
    assert_eq!(lamp.to_server().to_string(), r#"{"watts": null}"#);
}

/// Written before the trait had `is_ready`.
struct Older;

impl Older {
    fn is_ready(&self) -> Result<bool> {
        Ok(false)
    }
}

impl Resource for Older {
    type Properties = Lamp;

    fn read(&mut self) -> Result<Option<Lamp>> {
        Err(format!("ready: {}", self.is_ready()?).into())
    }

    fn create(&mut self, _: &Permit, _: Changes<Lamp>) -> Result<()> {
        Ok(())
    }

    fn update(&mut self, _: &Permit, _: Changes<Lamp>) -> Result<()> {
        Ok(())
    }

    fn delete(&mut self, _: &Permit) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_provided_method_does_not_hide_the_authors_own() {
    assert_eq!(Older.read().err().unwrap().to_string(), "ready: false");
}
