//! Runs one large task against a server in memory, for the benchmark `growth`: `growth CASE SIZE`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use ansible_module_core::http::{Client, UrlOptions};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Outcome, Policy, Properties, Resource, ResourceSet, Server, State, Stored,
};
use ansible_module_core::testing::Task;
use serde_json::{Value as Json, json};

static OBJECTS: Mutex<BTreeMap<String, Value>> = Mutex::new(BTreeMap::new());

#[derive(ModuleArgs, Properties)]
struct Thing {
    /// A set of structs.
    rules: Option<BTreeSet<Rule>>,
    /// A set in which case does not matter.
    #[property(compare = str::eq_ignore_ascii_case)]
    hosts: Option<BTreeSet<String>>,
    /// It never changes.
    #[property(fixed)]
    zone: Option<String>,
    /// Anything.
    extra: Option<Dict>,
}

#[derive(ModuleArgs, PartialEq, Eq, PartialOrd, Ord)]
struct Rule {
    /// Port.
    port: u32,
    /// Protocol.
    protocol: Option<String>,
}

struct Things {
    can_only_list: bool,
    /// Where each delete is sent too.
    client: Option<Client>,
}

impl Resource for Things {
    type Key = String;
    type Properties = Thing;

    fn server(&self) -> Server {
        let server = Server::replaces_object("thing", &std::process::id().to_string());
        if self.can_only_list {
            return server.reads_by_listing();
        }
        server
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Thing>>> {
        if self.can_only_list {
            let found = self.list()?.into_iter().find(|(listed, _)| listed == name);
            return Ok(found.map(|(_, stored)| stored));
        }
        let objects = OBJECTS.lock().unwrap();
        objects.get(name).map(Stored::from_server).transpose()
    }

    fn create(&mut self, _: &Permit, name: &String, wanted: Changes<Thing>) -> Result<()> {
        OBJECTS
            .lock()
            .unwrap()
            .insert(name.clone(), wanted.body().into());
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
        OBJECTS.lock().unwrap().remove(name);
        if let Some(client) = &self.client {
            client.delete("thing").send(permit)?;
        }
        Ok(())
    }
}

impl ResourceSet for Things {
    fn list(&mut self) -> Result<Vec<(String, Stored<Thing>)>> {
        let mut things = Vec::new();
        for (name, object) in OBJECTS.lock().unwrap().iter() {
            things.push((name.clone(), Stored::from_server(object)?));
        }
        Ok(things)
    }

    fn may_purge(&self, _: &String, _: &Stored<Thing>) -> bool {
        true
    }
}

/// Manage things.
#[derive(ModuleArgs)]
#[module(name = "things", check_mode)]
struct ListModule {
    /// The things by name.
    things: BTreeMap<String, Thing>,
    /// Whether the server can only list.
    #[arg(default = false)]
    can_only_list: bool,
    /// Where each delete is sent too.
    url: Option<String>,
    #[arg(flatten)]
    http: UrlOptions,
}

#[derive(ModuleOutput)]
struct Output {
    /// What was done.
    things: Vec<Outcome<String, Thing>>,
}

impl Module for ListModule {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        let client = match &self.url {
            Some(url) => Some(Client::new(&self.http)?.base_url(url)),
            None => None,
        };
        let mut things = Things {
            can_only_list: self.can_only_list,
            client,
        };
        let mut items = Vec::new();
        for (name, thing) in self.things {
            items.push((name, State::Present, thing));
        }
        let policy = Policy::new()
            .purge_all(true)
            .recreate(true)
            .wait(Duration::from_secs(60));
        ctx.reconcile_set(&mut things, items, policy, |things| Output { things })
    }
}

/// What the server holds, and what the task lists.
fn things(case: &str, size: usize) -> (Json, Json) {
    let half_new = |property: &str, member: fn(usize) -> Json| {
        let members = |first: usize| (first..first + size).map(member).collect::<Json>();
        (
            json!({"it": {property: members(0)}}),
            json!({"it": {property: members(size / 2)}}),
        )
    };
    let numbered = |value: Json| -> Json {
        let entries = (0..size).map(|number| (format!("n{number}"), value.clone()));
        Json::Object(entries.collect())
    };
    match case {
        "structs" => half_new("rules", |port| json!({"port": port, "protocol": "tcp"})),
        "compare" => half_new("hosts", |number| json!(format!("host{number}"))),
        "replace" | "replace-by-listing" => (
            numbered(json!({"zone": "north"})),
            numbered(json!({"zone": "south"})),
        ),
        "purge" => (numbered(json!({"zone": "north"})), json!({})),
        "nulls" => (
            json!({"it": {"extra": numbered(json!(1))}}),
            json!({"it": {"extra": numbered(Json::Null)}}),
        ),
        _ => panic!("no case is called {case}"),
    }
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let (case, size) = (words[1].as_str(), words[2].parse().unwrap());
    let (stored, listed) = things(case, size);
    for (name, object) in stored.as_object().unwrap() {
        OBJECTS
            .lock()
            .unwrap()
            .insert(name.clone(), object.clone().into());
    }

    let mut arguments = json!({"things": listed, "can_only_list": case != "replace"});
    let mut server = (case == "purge").then(mockito::Server::new);
    if let Some(server) = &mut server {
        server.mock("DELETE", "/thing").with_status(404).create();
        arguments["url"] = json!(server.url());
    }

    let result = Task::<ListModule>::new(arguments).run();
    match (result.failed(), result.changed()) {
        (false, true) => println!("done"),
        (true, false)
            if result.msg().contains("comparisons") || result.msg().contains("at most") =>
        {
            println!("refused")
        }
        _ => panic!("{}", result.msg()),
    }
}
