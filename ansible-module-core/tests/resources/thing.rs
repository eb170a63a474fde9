//! A module for one thing on the fake server, written as the manual shows.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Clearable, PasswordCheck, Policy, Properties, Resource, Server, State, Stored,
    UpdatePassword,
};
use ansible_module_core::testing::{Task, TaskResult};
use ansible_module_core::{ByteSize, CustomArg, JsonText};
use serde_json::Value as Json;

use crate::fake::{self, Fault};

#[derive(ModuleArgs, Properties)]
pub struct Thing {
    /// Text.
    pub note: Option<String>,
    /// A choice.
    tier: Option<Tier>,
    /// A choice that can be cleared.
    plan: Option<Clearable<Tier>>,
    /// A set of choices.
    tiers: Option<BTreeSet<Tier>>,
    /// A map of choices.
    by_team: Option<BTreeMap<String, Tier>>,
    /// A flag that the server names in two ways.
    #[property(server_name = "admin", read_as = "is_admin")]
    admin: Option<bool>,
    /// A flag that the server may leave out.
    #[property(if_missing = false)]
    active: Option<bool>,
    /// A number that the server may leave out.
    #[property(if_missing = 0)]
    count: Option<u32>,
    /// A number.
    limit: Option<Clearable<u32>>,
    /// A fraction.
    ratio: Option<f64>,
    /// A size.
    size: Option<ByteSize>,
    /// A length of time.
    ttl: Option<Duration>,
    /// A type of our own.
    pub code: Option<Code>,
    /// JSON text.
    document: Option<JsonText>,
    /// Anything.
    raw: Option<Value>,
    /// A map.
    config: Option<BTreeMap<String, u32>>,
    /// A free-form map.
    extra: Option<Dict>,
    /// A map that is the whole truth.
    #[property(exact)]
    synonyms: Option<BTreeMap<String, Vec<String>>>,
    /// A free-form map that is the whole truth.
    #[property(exact)]
    labels: Option<Dict>,
    /// A block.
    quota: Option<Quota>,
    /// A block of which the server may leave out everything.
    alarm: Option<Alarm>,
    /// A map of blocks.
    disks: Option<BTreeMap<String, Disk>>,
    /// A set.
    tags: Option<BTreeSet<String>>,
    /// A set in which case does not matter.
    #[property(compare = same_host)]
    hosts: Option<BTreeSet<String>>,
    /// A set of structs.
    ports: Option<BTreeSet<Port>>,
    /// A list of structs.
    routes: Option<Vec<Port>>,
    /// It never changes.
    #[property(fixed)]
    zone: Option<String>,
    /// A block that never changes.
    #[property(fixed)]
    boot: Option<Quota>,
    /// A free-form map that never changes.
    #[property(fixed)]
    arguments: Option<Dict>,
    /// It is set once.
    #[property(fixed_once_set)]
    key_field: Option<String>,
    /// The server never returns it.
    #[property(create_only)]
    template: Option<String>,
    /// A secret that the server returns.
    pub pin: Option<Secret<u32>>,
    /// A secret that it does not.
    #[property(write_only)]
    password: Option<Secret<String>>,
}

#[derive(Choices, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Silver,
    Gold,
}

#[derive(ModuleArgs, Properties)]
struct Quota {
    /// Where warnings start.
    #[property(server_name = "softLimit", read_as = "soft_limit")]
    soft: Option<u32>,
    /// Where writes fail.
    hard: Option<u32>,
}

#[derive(ModuleArgs, Properties)]
struct Alarm {
    /// Whether it rings.
    #[property(if_missing = false)]
    armed: Option<bool>,
}

#[derive(ModuleArgs, Properties)]
struct Disk {
    /// Its format.
    #[property(fixed)]
    format: Option<String>,
    /// Its size.
    size: Option<u32>,
}

#[derive(ModuleArgs, PartialEq, Eq, PartialOrd, Ord)]
struct Port {
    /// Number.
    port: u16,
    /// Protocol.
    protocol: Option<String>,
    /// Remark.
    remark: Option<String>,
    /// Its type has two spellings for one value.
    idle: Option<Duration>,
    /// A set inside an item.
    zones: Option<BTreeSet<String>>,
}

pub struct Code(pub String);

impl CustomArg for Code {
    type Base = String;

    fn from_base(text: String) -> Result<Self> {
        Ok(Self(text))
    }

    fn to_base(&self) -> String {
        self.0.clone()
    }
}

thread_local! {
    pub static REMOVED_TIERS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
    pub static COMPARISONS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

fn same_host(left: &str, right: &str) -> bool {
    COMPARISONS.set(COMPARISONS.get() + 1);
    left.eq_ignore_ascii_case(right)
}

/// What the module takes the server to do with an update.
#[derive(Choices, Clone, Copy)]
pub enum Takes {
    Merges,
    ReplacesKeys,
    ReplacesObject,
    ByHand,
}

/// How `read` gets its properties.
#[derive(Choices, Clone, Copy)]
enum Read {
    FromServer,
    /// It makes sense of `code` by itself.
    WithCode,
    /// It fills in `note` by hand.
    ByHand,
    /// It adds `synonyms`, as if from a second request.
    WithSynonyms,
}

/// The settings of a `Policy`.
#[derive(ModuleArgs)]
pub struct Settings {
    /// Append.
    #[arg(default = false)]
    append: bool,
    /// Recreate.
    #[arg(default = false)]
    recreate: bool,
    /// Whether the server keeps what it hides.
    #[arg(default = true, no_log = false)]
    keeps_passwords: bool,
    /// Wait.
    wait: Option<Duration>,
    /// When to set the password.
    #[arg(default = "always")]
    update_password: UpdatePassword,
    /// What the server does with an update.
    #[arg(default = "merges")]
    server: Takes,
}

impl Settings {
    pub fn policy(&self) -> Policy {
        Policy::new()
            .append(self.append)
            .recreate(self.recreate)
            .wait(self.wait)
            .update_password(self.update_password)
    }

    pub fn server(&self) -> Server {
        let address = fake::address();
        let mut server = match self.server {
            Takes::Merges => Server::merges("thing", &address),
            Takes::ReplacesKeys => Server::replaces_keys("thing", &address),
            Takes::ReplacesObject => Server::replaces_object("thing", &address),
            Takes::ByHand => Server::by_hand("thing", &address),
        };
        if self.keeps_passwords {
            server = server.keeps_passwords();
        }
        server.may_lose(&["pending", "status"]).reads_by_listing()
    }
}

/// Manage the thing.
#[derive(ModuleArgs)]
#[module(name = "thing", check_mode)]
pub struct ThingModule {
    /// Whether it exists.
    #[arg(default = "present")]
    state: State,
    /// How it is read.
    #[arg(default = "from_server")]
    read: Read,
    #[arg(flatten)]
    settings: Settings,
    #[arg(flatten)]
    thing: Thing,
}

#[derive(ModuleOutput)]
pub struct Output {
    /// What was done.
    operation: String,
    /// What the outcome says.
    has_changed: bool,
    #[output(flatten)]
    thing: Option<Thing>,
}

impl Module for ThingModule {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        let mut remote = Remote {
            server: self.settings.server(),
            read: self.read,
        };
        let outcome = ctx.reconcile(
            &mut remote,
            &(),
            self.state,
            &self.thing,
            self.settings.policy(),
        )?;
        Ok(Output {
            operation: outcome.operation().unwrap().as_str().into(),
            has_changed: outcome.changed(),
            thing: outcome.into_properties(),
        })
    }
}

struct Remote {
    server: Server,
    read: Read,
}

impl Resource for Remote {
    type Key = ();
    type Properties = Thing;

    fn server(&self) -> Server {
        self.server.clone()
    }

    fn read(&mut self, _: &()) -> Result<Option<Stored<Thing>>> {
        let Some((_, object)) = list()?.into_iter().find(|(name, _)| name == "it") else {
            return Ok(None);
        };
        let mut stored: Stored<Thing> = match self.read {
            Read::WithSynonyms => {
                let mut rest = object.as_dict().unwrap().clone();
                rest.remove("synonyms");
                Stored::from_server(&rest.into())?
            }
            Read::ByHand => Stored::<Thing>::from_server(&Dict::new().into())?
                .into_properties()
                .into(),
            _ => Stored::from_server(&object)?,
        };
        let thing = stored.properties_mut();
        match self.read {
            Read::ByHand => thing.note = object["note"].as_str().map(String::from),
            Read::WithCode => thing.code = object["code"]["id"].as_str().map(|id| Code(id.into())),
            Read::WithSynonyms => thing.synonyms = object["synonyms"].deserialize()?,
            Read::FromServer => {}
        }
        Ok(Some(stored))
    }

    fn create(&mut self, _: &Permit, _: &(), wanted: Changes<Thing>) -> Result<()> {
        write("POST", "it", wanted.body())
    }

    fn update(
        &mut self,
        _: &Permit,
        _: &(),
        _: &Stored<Thing>,
        changes: Changes<Thing>,
    ) -> Result<()> {
        REMOVED_TIERS.set(changes.removed(|thing| &thing.tiers).len());
        write("PATCH", "it", changes.body())
    }

    fn delete(&mut self, _: &Permit, _: &(), _: &Stored<Thing>) -> Result<()> {
        write("DELETE", "it", Dict::new())
    }

    fn check_password(
        &mut self,
        _: &(),
        _: &Stored<Thing>,
        wanted: &Thing,
    ) -> Result<PasswordCheck> {
        let given = wanted.password.as_ref().map(|word| word.expose().as_str());
        if fake::stored()["password"].as_str() == given {
            return Ok(PasswordCheck::Works);
        }
        Ok(PasswordCheck::Differs)
    }

    fn check_changes(&mut self, _: &(), changes: &Changes<Thing>) -> Result<()> {
        check(changes)
    }

    fn is_ready(&self, _: &Stored<Thing>) -> Result<bool> {
        Ok(is_ready())
    }
}

pub fn list() -> Result<Vec<(String, Value)>> {
    let objects = fake::with(|fake| fake.list()).context("the listing broke off")?;
    Ok(objects
        .into_iter()
        .map(|(name, object)| (name, object.into()))
        .collect())
}

pub fn is_ready() -> bool {
    fake::with(|fake| {
        let is_ready = fake.unready == 0;
        fake.unready = fake.unready.saturating_sub(1);
        is_ready
    })
}

pub fn check(changes: &Changes<Thing>) -> Result<()> {
    match changes.values().note.as_deref() {
        Some("invalid") => Err(Error::msg("no such note")),
        _ => Ok(()),
    }
}

/// The server answers under other names than it is told.
pub fn write(method: &str, name: &str, body: Dict) -> Result<()> {
    let text = body
        .to_string()
        .replace("\"admin\"", "\"is_admin\"")
        .replace("softLimit", "soft_limit");
    assert!(
        !body.to_string().contains("is_admin") && !body.to_string().contains("soft_limit"),
        "{body}"
    );
    match fake::with(|fake| fake.write(method, name, text.parse().unwrap())) {
        Ok(()) => Ok(()),
        Err(Fault::Refused | Fault::RefusedTooLate) => Err(Error::msg(format!("refused {body}"))
            .with_field("status", 422)
            .refused()),
        Err(Fault::Vanished | Fault::NotFound) => Err(Error::msg("not found").conflict()),
        Err(fault) => Err(Error::msg(format!("{fault:?}"))),
    }
}

pub fn task(arguments: Json) -> Task<'static, ThingModule> {
    Task::new(arguments).watch(|| fake::with(|fake| fake.objects.clone()))
}

/// Whether an idempotent task changes anything.
#[track_caller]
pub fn changes(arguments: Json) -> bool {
    let result = task(arguments).assert_idempotent();
    assert_eq!(result.warnings(), [""; 0]);
    assert_eq!(result["has_changed"].as_bool(), Some(result.changed()));
    result.changed()
}

/// The message with which both a dry run and a real one fail, before any write.
#[track_caller]
pub fn failure(arguments: Json) -> String {
    let writes = fake::requests();
    let message = fails_alike(task(arguments.clone()).check(), task(arguments).run());
    assert_eq!(fake::requests(), writes);
    message
}

#[track_caller]
pub fn fails_alike(dry: TaskResult, real: TaskResult) -> String {
    for result in [&dry, &real] {
        assert!(result.failed() && !result.changed(), "{result}");
    }
    assert_eq!(dry.msg(), real.msg());
    cause(&real).to_owned()
}

/// A failed task's message, without the name of the thing in front.
#[track_caller]
pub fn cause(result: &TaskResult) -> &str {
    match result.msg().split_once(": ") {
        Some(("thing" | "account", cause)) => cause,
        _ => panic!("it names no thing: {result}"),
    }
}

/// A part of a result, to compare with serde_json's `json!`.
pub fn plain(value: &Value) -> Json {
    value.deserialize().unwrap()
}
