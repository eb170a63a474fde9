//! The modules for one entry and for a list on the simulated server, written as the manual shows.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Outcome, Policy, Properties, Resource, ResourceSet, Server, State, Stored, Worker,
    Write,
};
use ansible_module_core::testing::{Task, TaskResult};
use serde_json::{Value as Json, json};

use super::server::{Failure, Listing, Simulated, Update};

#[derive(ModuleArgs, Properties)]
pub struct Entry {
    /// Text.
    note: Option<String>,
    /// It never changes.
    #[property(fixed)]
    zone: Option<String>,
    /// A set.
    teams: Option<BTreeSet<String>>,
    /// A list whose items have no key.
    grants: Option<Vec<Grant>>,
    /// A list whose items have one.
    #[property(item_key = service)]
    keyed_grants: Option<Vec<Grant>>,
    /// A list whose items are the whole truth.
    #[property(exact)]
    exact_grants: Option<Vec<Grant>>,
}

#[derive(ModuleArgs)]
struct Grant {
    /// What it is for.
    service: String,
    /// Where it holds.
    zones: Option<Vec<String>>,
    /// How much it allows.
    level: Option<u8>,
}

#[derive(Clone)]
pub struct Entries(pub Arc<Simulated>);

impl Resource for Entries {
    type Key = String;
    type Properties = Entry;

    fn server(&self) -> Server {
        let (habits, address) = (self.0.habits, &self.0.address);
        let mut server = match habits.update {
            Update::Merge => Server::merges("entry", address),
            Update::ReplaceKeys => Server::replaces_keys("entry", address),
            Update::ReplaceObject => Server::replaces_object("entry", address),
        };
        if habits.listing == Listing::OnlyWay {
            server = server.reads_by_listing();
        }
        if habits.is_ordered {
            server = server.ordered();
        }
        if habits.purges_first {
            server = server.purges_first();
        }
        if habits.is_independent {
            server = server.independent();
        }
        if habits.is_batched {
            server = server.batched();
        }
        server
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Entry>>> {
        if name.trim().is_empty() {
            return Err(Error::msg("a blank name cannot stand in an address"));
        }
        match self.0.get(name).map_err(error)? {
            Some(object) => Ok(Some(Stored::from_server(&object.into())?)),
            None => Ok(None),
        }
    }

    fn create(&mut self, _: &Permit, name: &String, wanted: Changes<Entry>) -> Result<()> {
        self.0.create(name, body(&wanted)).map_err(error)
    }

    fn update(
        &mut self,
        _: &Permit,
        name: &String,
        stored: &Stored<Entry>,
        changes: Changes<Entry>,
    ) -> Result<()> {
        let revision = stored["revision"].deserialize()?;
        let answer = self.0.update(name, &revision, body(&changes));
        answer.map_err(error)
    }

    fn delete(&mut self, _: &Permit, name: &String, stored: &Stored<Entry>) -> Result<()> {
        let revision = stored["revision"].deserialize()?;
        self.0.delete(name, &revision).map_err(error)
    }

    fn defaults(&self, _: &String) -> Option<Entry> {
        if !self.0.habits.only_resets {
            return None;
        }
        let defaults = Stored::from_server(&json!({"note": "default"}).into());
        Some(defaults.unwrap().into_properties())
    }
}

impl ResourceSet for Entries {
    const WORKER: Option<Worker<Self>> = Some(|entries| Ok(Box::new(entries.clone())));

    fn list(&mut self) -> Result<Vec<(String, Stored<Entry>)>> {
        let mut entries = Vec::new();
        for (name, object) in self.0.list().map_err(error)? {
            let stored = match self.0.habits.listing {
                Listing::NamesOnly => Stored::unread()?,
                Listing::Full | Listing::OnlyWay => Stored::from_server(&object.into())?,
            };
            entries.push((name, stored));
        }
        Ok(entries)
    }

    fn may_purge(&self, _: &String, stored: &Stored<Entry>) -> bool {
        stored["builtin"].is_null()
    }

    fn reorder(&mut self, _: &Permit, order: &[String]) -> Result<()> {
        self.0.reorder(order).map_err(error)
    }

    /// As on a device, the changes before one that fails stay.
    fn write_batch(&mut self, permit: &Permit, writes: Vec<(String, Write<Entry>)>) -> Result<()> {
        let request = format!("BATCH {}", writes.len());
        self.0.state().requests.push(request);
        for (name, write) in writes {
            match write {
                Write::Create(wanted) => self.create(permit, &name, wanted)?,
                Write::Update(stored, changes) => self.update(permit, &name, &stored, changes)?,
                Write::Delete(stored) => self.delete(permit, &name, &stored)?,
            }
        }
        Ok(())
    }
}

fn body(changes: &Changes<Entry>) -> Json {
    serde_json::to_value(changes).unwrap()
}

fn error(failure: Failure) -> Error {
    let error = Error::msg(format!("{failure:?}"));
    match failure {
        Failure::Conflict | Failure::NotFound => error.conflict(),
        Failure::Invalid => error.refused(),
        Failure::Broken => error,
    }
}

#[derive(ModuleArgs)]
struct Item {
    /// Name.
    name: String,
    /// State.
    #[arg(default = "present")]
    state: State,
    #[arg(flatten)]
    entry: Entry,
}

#[derive(ModuleArgs)]
struct Settings {
    /// Which server it is.
    address: String,
    /// Whether sets only grow.
    #[arg(default = false)]
    append: bool,
    /// Whether an entry may be replaced.
    #[arg(default = false)]
    recreate: bool,
    /// How long a change has to show.
    wait: Option<Duration>,
}

impl Settings {
    fn entries(&self) -> Entries {
        Entries(Simulated::at(&self.address))
    }

    fn policy(&self) -> Policy {
        Policy::new()
            .append(self.append)
            .recreate(self.recreate)
            .wait(self.wait)
    }
}

/// Manage an entry.
#[derive(ModuleArgs)]
#[module(name = "entry", check_mode)]
pub struct OneModule {
    #[arg(flatten)]
    item: Item,
    #[arg(flatten)]
    settings: Settings,
}

impl Module for OneModule {
    type Output = Option<Entry>;

    fn run(self, ctx: &mut Context) -> Result<Option<Entry>> {
        let Item { name, state, entry } = self.item;
        let (mut entries, policy) = (self.settings.entries(), self.settings.policy());
        let outcome = ctx.reconcile(&mut entries, &name, state, &entry, policy)?;
        Ok(outcome.into_properties())
    }
}

/// Manage entries.
#[derive(ModuleArgs)]
#[module(name = "entries", check_mode)]
pub struct ListModule {
    /// The entries.
    entries: Vec<Item>,
    /// Whether the others go.
    #[arg(default = false)]
    purge: bool,
    /// Whether a failure leaves the others to be tried.
    #[arg(default = false)]
    keep_going: bool,
    /// How many requests are under way at once.
    parallelism: Option<u8>,
    #[arg(flatten)]
    settings: Settings,
}

#[derive(ModuleOutput)]
pub struct Account {
    /// What was done.
    entries: Vec<Outcome<String, Entry>>,
}

impl Module for ListModule {
    type Output = Account;

    fn run(self, ctx: &mut Context) -> Result<Account> {
        let mut items = Vec::new();
        for item in self.entries {
            items.push((item.name, item.state, item.entry));
        }
        let mut policy = self.settings.policy();
        policy = policy.purge(self.purge).keep_going(self.keep_going);
        if let Some(limit) = self.parallelism {
            policy = policy.parallelism(limit);
        }
        let output = |entries| Account { entries };
        ctx.reconcile_set(&mut self.settings.entries(), items, policy, output)
    }
}

impl Simulated {
    /// A task for one entry.
    pub fn one(&self, arguments: Json) -> Task<'_, OneModule> {
        self.task(arguments)
    }

    /// A task for a list.
    pub fn many(&self, arguments: Json) -> Task<'_, ListModule> {
        self.task(arguments)
    }

    fn task<M: Module>(&self, mut arguments: Json) -> Task<'_, M> {
        arguments["address"] = json!(self.address);
        Task::new(arguments).watch(|| self.objects())
    }
}

/// Each item of a list's result as `name operation status`, with a star if it is changed.
pub fn account(result: &TaskResult) -> Vec<String> {
    let mut lines = Vec::new();
    for item in result["entries"].as_list().unwrap_or_default() {
        let words = ["name", "operation", "status"].map(|key| item[key].as_str().unwrap_or("-"));
        let mut line = words.join(" ");
        if item["changed"] == true.into() {
            line.push('*');
        }
        lines.push(line);
    }
    lines
}
