//! A resource that is written as the manual shows.

use ansible_module_core::http::{Client, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{self, Changes, Policy, Properties, Resource, State, Stored};
use ansible_module_core::testing::{Task, TaskResult, json};
use mockito::{Matcher, Server};

/// Manage a thing.
#[derive(ModuleArgs)]
#[module(name = "thing", check_mode)]
struct ThingModule {
    /// Address.
    url: String,
    /// Name.
    name: String,
    /// State.
    #[arg(default = "present")]
    state: State,
    #[arg(flatten)]
    thing: Thing,
}

#[derive(ModuleArgs, Properties)]
struct Thing {
    /// Note.
    note: Option<String>,
}

impl Module for ThingModule {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let mut remote = Remote {
            client: crate::client(&self.url),
            url: self.url,
        };
        ctx.reconcile(
            &mut remote,
            &self.name,
            self.state,
            &self.thing,
            Policy::new(),
        )?;
        Ok(())
    }
}

struct Remote {
    client: Client,
    url: String,
}

impl Resource for Remote {
    type Key = String;
    type Properties = Thing;

    fn server(&self) -> resource::Server {
        resource::Server::merges("thing", &self.url)
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Thing>>> {
        match self.client.get(path(&["things", name])?).send_optional()? {
            Some(response) => Ok(Some(Stored::from_response(&response)?)),
            None => Ok(None),
        }
    }

    fn create(&mut self, permit: &Permit, name: &String, wanted: Changes<Thing>) -> Result<()> {
        self.client
            .patch(path(&["things", name])?)
            .json(&wanted)
            .send(permit)?;
        Ok(())
    }

    fn update(
        &mut self,
        permit: &Permit,
        name: &String,
        _: &Stored<Thing>,
        changes: Changes<Thing>,
    ) -> Result<()> {
        self.create(permit, name, changes)
    }

    fn delete(&mut self, permit: &Permit, name: &String, _: &Stored<Thing>) -> Result<()> {
        self.client.delete(path(&["things", name])?).send(permit)?;
        Ok(())
    }
}

fn run(server: &Server, options: Value) -> TaskResult {
    let options: Dict = options.deserialize().unwrap();
    Task::<ThingModule>::new(options.with("url", server.url())).run()
}

#[test]
fn a_name_that_would_mean_something_else_is_an_error_before_any_request() {
    let mut server = Server::new();
    let any = server
        .mock("GET", Matcher::Any)
        .with_body("{}")
        .expect(0)
        .create();
    for name in ["", " ", ".", ".."] {
        let result = run(&server, json!({"name": name, "state": "absent"}));
        assert_eq!(
            result.msg(),
            format!("thing {name}: '{name}' cannot be a name in the path things/{name}")
        );
    }
    any.assert();
}

#[test]
fn only_a_refused_write_is_known_to_be_no_change() {
    for (status, is_changed) in [
        (400, false),
        (401, false),
        (403, false),
        (409, false),
        (422, false),
        (429, false),
        (500, true),
        (504, true),
    ] {
        let mut server = Server::new();
        server
            .mock("GET", "/things/a")
            .with_body(r#"{"note": "x"}"#)
            .create();
        server
            .mock("PATCH", "/things/a")
            .with_status(status)
            .with_header("Retry-After", "0")
            .create();
        let result = run(&server, json!({"name": "a", "note": "y"}));
        assert!(
            result.failed() && result.changed() == is_changed,
            "{result}"
        );
    }
}

#[test]
fn a_write_that_was_accepted_stays_a_change_if_its_status_page_is_refused() {
    let mut server = Server::new();
    server.mock("GET", "/things/a").with_body("{}").create();
    server
        .mock("PATCH", "/things/a")
        .with_status(303)
        .with_header("Location", "/jobs/1")
        .create();
    server.mock("GET", "/jobs/1").with_status(403).create();
    let result = run(&server, json!({"name": "a", "note": "y"}));
    assert!(result.failed() && result.changed(), "{result}");
}

#[test]
fn a_thing_may_vanish_before_it_is_deleted() {
    let mut server = Server::new();
    server
        .mock("GET", "/things/a")
        .with_body("{}")
        .expect(1)
        .create();
    server.mock("GET", "/things/a").with_status(404).create();
    server.mock("DELETE", "/things/a").with_status(404).create();
    let result = run(&server, json!({"name": "a", "state": "absent"}));
    assert!(!result.failed() && result.warnings().is_empty(), "{result}");
}

#[test]
fn an_answer_that_is_nearly_json_is_not_quoted() {
    let mut server = Server::new();
    let answer = server
        .mock("GET", "/things/a")
        .with_header("Content-Type", "application/json");
    answer.with_body(r#"{"token": "stored-token",}"#).create();
    let result = run(&server, json!({"name": "a"}));
    assert!(
        result
            .msg()
            .starts_with("thing a: the response is not JSON")
            && result.msg().ends_with("(26 bytes, application/json)"),
        "{result}"
    );
    assert!(!result.to_string().contains("stored-token"));
}
