//! A whole list in one task, with the single module and the `_info` module from the same operations.

use std::collections::BTreeMap;

use ansible_module_core::__private::macros::{FromOutput, OutputType};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, ItemStatus, Operation, Outcome, Resource, ResourceSet, Server, State, Stored,
};
use ansible_module_core::testing::{Task, TaskResult};
use ansible_module_core::{documentation, package};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::fake::{self, Fake, Fault, requests};
use crate::thing::{self, Code, Settings, Thing, plain};

struct Things(Server);

impl Resource for Things {
    type Key = String;
    type Properties = Thing;

    fn server(&self) -> Server {
        self.0.clone()
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Thing>>> {
        let found = self.list()?.into_iter().find(|(listed, _)| listed == name);
        Ok(found.map(|(_, thing)| thing))
    }

    fn create(&mut self, _: &Permit, name: &String, wanted: Changes<Thing>) -> Result<()> {
        thing::write("POST", name, wanted.body())
    }

    fn update(
        &mut self,
        _: &Permit,
        name: &String,
        _: &Stored<Thing>,
        changes: Changes<Thing>,
    ) -> Result<()> {
        thing::write("PATCH", name, changes.body())
    }

    fn delete(&mut self, _: &Permit, name: &String, _: &Stored<Thing>) -> Result<()> {
        thing::write("DELETE", name, Dict::new())
    }

    fn check_changes(&mut self, _: &String, changes: &Changes<Thing>) -> Result<()> {
        thing::check(changes)
    }
}

impl ResourceSet for Things {
    fn list(&mut self) -> Result<Vec<(String, Stored<Thing>)>> {
        let mut things = Vec::new();
        for (name, object) in thing::list()? {
            let mut stored = Stored::<Thing>::from_server(&object)?;
            if let Some(code) = name.strip_prefix("coded-") {
                stored.properties_mut().code = Some(Code(code.into()));
            }
            things.push((name.to_lowercase(), stored));
        }
        Ok(things)
    }

    fn may_purge(&self, name: &String, _: &Stored<Thing>) -> bool {
        name != "root"
    }
}

/// Manage things.
#[derive(ModuleArgs)]
#[module(name = "things", check_mode)]
struct ListModule {
    /// The things.
    things: Option<Vec<Item>>,
    /// Purge.
    #[arg(default = false)]
    purge: bool,
    /// Purge, even with an empty list.
    #[arg(default = false)]
    purge_all: bool,
    /// Keep going.
    #[arg(default = false)]
    keep_going: bool,
    /// A restart that comes first.
    #[arg(default = false)]
    restart: bool,
    #[arg(flatten)]
    settings: Settings,
}

#[derive(ModuleArgs)]
struct Item {
    /// Name.
    name: String,
    /// State.
    #[arg(default = "present")]
    state: State,
    #[arg(flatten)]
    thing: Thing,
}

impl From<Item> for (String, State, Thing) {
    fn from(item: Item) -> Self {
        (item.name, item.state, item.thing)
    }
}

#[derive(ModuleOutput)]
struct Account {
    /// What was done.
    things: Vec<Outcome<String, Thing>>,
}

impl Module for ListModule {
    type Output = Account;

    fn run(self, ctx: &mut Context) -> Result<Account> {
        if self.restart {
            ctx.change("restart", |_| Ok(()))?;
        }
        let policy = self
            .settings
            .policy()
            .purge(self.purge)
            .purge_all(self.purge_all)
            .keep_going(self.keep_going);
        ctx.reconcile_set(
            &mut Things(self.settings.server()),
            self.things,
            policy,
            |things| Account { things },
        )
    }
}

/// Manage one thing.
#[derive(ModuleArgs)]
#[module(name = "one_thing", check_mode)]
struct ItemModule {
    #[arg(flatten)]
    item: Item,
    #[arg(flatten)]
    settings: Settings,
}

impl Module for ItemModule {
    type Output = Option<Thing>;

    fn run(self, ctx: &mut Context) -> Result<Option<Thing>> {
        let Item { name, state, thing } = self.item;
        let policy = self.settings.policy().purge(true);
        let outcome = ctx.reconcile(
            &mut Things(self.settings.server()),
            &name,
            state,
            &thing,
            policy,
        )?;
        Ok(outcome.into_properties())
    }
}

/// Note each thing in a warning, secrets and all.
#[derive(ModuleArgs)]
#[module(name = "thing_info", read_only)]
struct InfoModule;

impl Module for InfoModule {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        for (name, thing) in ctx.read_set(&mut Things(Server::merges("thing", "")))? {
            let pin = thing.pin.as_ref().map(Secret::expose);
            ctx.warn(format!(
                "{name} {pin:?} {:?}",
                thing.code.map(|code| code.0)
            ));
        }
        Ok(())
    }
}

fn given(objects: Json) {
    let objects = objects.as_object().unwrap().clone().into_iter().collect();
    fake::FAKE.set(Fake {
        objects,
        ..Fake::default()
    });
}

fn objects() -> BTreeMap<String, Json> {
    fake::with(|fake| fake.objects.clone())
}

fn task(arguments: Json) -> Task<'static, ListModule> {
    Task::new(arguments).watch(objects)
}

/// Each item as `name operation status`, with a star if it is changed.
fn account(result: &TaskResult) -> Vec<String> {
    let mut lines = Vec::new();
    for item in result["things"].as_list().unwrap() {
        let text = |key: &str| item[key].as_str().unwrap_or("-");
        let star = if item["changed"] == true.into() {
            "*"
        } else {
            ""
        };
        lines.push(format!(
            "{} {} {}{star}",
            text("name"),
            text("operation"),
            text("status")
        ));
    }
    lines
}

fn headers(result: &TaskResult) -> Vec<&str> {
    let entries = result["diff"]
        .as_list()
        .unwrap_or(std::slice::from_ref(&result["diff"]));
    entries
        .iter()
        .filter_map(|entry| entry["after_header"].as_str()?.strip_prefix("thing "))
        .collect()
}

#[test]
fn a_list_is_written_in_order_and_purged_last() {
    given(
        json!({"a": {}, "b": {"note": "x"}, "c": {"note": "x"}, "d": {}, "e": {"zone": "a"}, "root": {}}),
    );
    let things = json!([
        {"name": "new", "note": "x"}, {"name": "b", "note": "x"}, {"name": "c", "note": "y"},
        {"name": "d", "state": "absent"}, {"name": "e", "zone": "b", "template": "t", "password": "first-word"}, {"name": "none", "state": "absent"},
    ]);
    let task = task(json!({"things": things, "purge": true, "recreate": true}));
    let dry = task.check();
    let result = task.run();
    assert_eq!(
        requests(),
        [
            "POST new", "PATCH c", "DELETE d", "DELETE e", "POST e", "DELETE a"
        ]
    );
    assert_eq!(headers(&result), ["new", "c", "d", "e", "a"]);
    assert_eq!(
        account(&result),
        [
            "new create done*",
            "b keep done",
            "c update done*",
            "d delete done*",
            "e replace done*",
            "none keep done",
            "a delete done*"
        ]
    );
    assert_eq!(
        (account(&dry), &dry["diff"]),
        (account(&result), &result["diff"])
    );
    for result in [&dry, &result] {
        let (updated, deleted) = (&result["things"][2], &result["things"][3]);
        assert!(
            "x" == updated["before"]["note"]
                && "y" == updated["after"]["note"]
                && deleted["after"].is_null()
        );
    }

    assert!(!self::task(json!({"things": [{"name": "new"}, {"name": "b"}, {"name": "c"}, {"name": "e"}], "purge": true})).run().changed());
}

#[test]
fn every_item_is_checked_before_the_first_write() {
    given(json!({"a": {"zone": "a"}, "b": {}, "old": {}}));
    let things = json!([{"name": "new"}, {"name": "b"}, {"name": "a", "zone": "b"}, {"name": "c", "note": "invalid"}]);
    let result = task(json!({"things": things, "purge": true, "keep_going": true})).run();
    assert!(
        result.msg().starts_with(
            "2 of 5 items failed, and this was the first: thing a: cannot change zone"
        ),
        "{result}"
    );
    assert_eq!(
        account(&result),
        [
            "new create not_tried",
            "b keep done",
            "a - failed",
            "c - failed",
            "old delete not_tried"
        ]
    );
    assert_eq!("no such note", result["things"][3]["msg"]);
    assert!(!result.changed() && result["diff"].is_null() && requests().is_empty());
}

#[test]
fn a_key_that_comes_twice_is_named() {
    let twice = json!({"things": [{"name": "a"}, {"name": "b"}, {"name": "a", "state": "absent"}]});
    assert_eq!(task(twice).run().msg(), "the task lists thing a twice");

    given(json!({"a": {"id": 1}, "A": {"id": 2}}));
    assert_eq!(
        task(json!({"things": [{"name": "a"}]})).run().msg(),
        "the server lists thing a twice"
    );
    assert!(
        task(json!({"things": [{"name": "b"}]}))
            .assert_idempotent()
            .changed()
    );
}

#[test]
fn no_list_is_not_an_empty_list() {
    given(json!({"a": {}, "root": {}}));
    for arguments in [
        json!({"purge": true}),
        json!({"purge": true, "things": null}),
    ] {
        assert!(
            task(arguments)
                .run()
                .msg()
                .starts_with("cannot purge without a list")
        );
    }
    assert!(!task(json!({})).assert_idempotent().changed());
    assert!(!task(json!({"things": []})).assert_idempotent().changed());
    let refused = task(json!({"things": [], "purge": true})).run();
    assert!(
        refused.msg().starts_with("cannot purge with an empty list"),
        "{refused}"
    );
    assert!(
        task(json!({"things": [], "purge_all": true}))
            .assert_idempotent()
            .changed()
    );
    assert_eq!(requests(), ["DELETE a"]);
}

#[test]
fn a_listing_that_fails_is_an_error() {
    fake::with(|fake| fake.broken_listing = Some(3));
    let result = task(json!({"things": [{"name": "a"}]})).run();
    assert!(
        result.changed() && result.msg().contains("reading the change back failed"),
        "{result}"
    );
    assert_eq!(account(&result), ["a create done*"]);

    assert_eq!(
        task(json!({"things": [{"name": "b"}]})).run().msg(),
        "the listing broke off"
    );
    assert_eq!(requests(), ["POST a"]);
}

#[test]
fn a_failure_ends_the_writes_unless_the_author_goes_on() {
    for (keep_going, last) in [(false, "c create not_tried"), (true, "c create done*")] {
        given(json!({"old": {}}));
        fake::with(|fake| fake.faults.insert(1, Fault::Refused));
        let things = json!([{"name": "a"}, {"name": "b", "password": "first-word"}, {"name": "c"}]);
        let arguments = json!({"things": things, "purge": true, "keep_going": keep_going, "_ansible_version": "2.22.0"});
        let result = task(arguments).run();
        assert_eq!(
            account(&result),
            [
                "a create done*",
                "b create failed",
                last,
                "old delete not_tried"
            ]
        );
        assert_eq!(result.msg(), r#"thing b: refused {"password": "********"}"#);
        assert_eq!(
            r#"refused {"password": "********"}"#,
            result.registered("things")[1]["msg"]
        );
        assert!(
            result.changed() && result["status"] == 422.into() && !headers(&result).contains(&"b")
        );
    }
}

#[test]
fn an_earlier_change_stays_on_record_when_a_write_is_refused() {
    fake::with(|fake| fake.faults.insert(0, Fault::Refused));
    let result = task(json!({"things": [{"name": "a"}], "restart": true})).run();
    assert!(result.failed() && result.changed());
    assert_eq!(plain(&result["diff"]), json!({"prepared": "restart\n"}));
}

#[test]
fn nothing_is_purged_before_the_rest_has_shown() {
    given(json!({"old": {}}));
    fake::with(|fake| fake.faults.insert(0, Fault::Ignored));
    let result =
        task(json!({"things": [{"name": "a"}, {"name": "b"}], "purge": true, "wait": "1ms", "keep_going": true})).run();
    assert_eq!(
        account(&result),
        ["a create failed*", "b create done*", "old delete not_tried"]
    );

    fake::with(|fake| fake.lag = 1);
    let result = task(json!({"things": [{"name": "a"}], "purge": true, "wait": "1m"})).run();
    assert!(!result.failed() && result.warnings().is_empty(), "{result}");
    assert_eq!(objects().len(), 1);
}

#[test]
fn each_item_keeps_its_own_undeclared_keys() {
    given(json!({"a": {"owner": "ann", "tier": "bronze"}, "coded-b": {"owner": "bob"}}));
    fake::with(|fake| fake.update = fake::Update::ReplaceObject);
    task(json!({"things": [{"name": "coded-b", "note": "x"}, {"name": "a", "note": "x"}], "server": "replaces_object"})).assert_idempotent();
    assert_eq!(
        objects()["a"],
        json!({"owner": "ann", "tier": "bronze", "note": "x"})
    );
    assert_eq!(
        objects()["coded-b"],
        json!({"owner": "bob", "code": "b", "note": "x"})
    );
}

#[test]
fn the_single_module_touches_only_its_own_item() {
    given(json!({"a": {"note": "x"}, "b": {"note": "y"}}));
    let result = Task::<ItemModule>::new(json!({"name": "b", "count": 1}))
        .watch(objects)
        .assert_idempotent();
    assert!("y" == result["note"] && "thing b" == result["diff"]["before_header"]);
    assert_eq!(requests(), ["PATCH b"]);

    let with_password =
        Task::<ItemModule>::new(json!({"name": "b", "password": "first-word", "wait": "1ms"}));
    assert!(
        with_password.run().changed()
            && with_password.run().changed()
            && !with_password.run().failed()
    );
}

#[test]
fn secrets_are_masked_in_all_three_modules() {
    given(json!({"a": {"pin": 4321, "note": "pin 4321"}, "coded-b": {"count": "x"}}));
    let list = task(json!({"things": [{"name": "a", "pin": 8765}]})).check();
    let single = Task::<ItemModule>::new(json!({"name": "a", "pin": 8765})).check();
    let info = Task::<InfoModule>::new(json!({})).run();
    for result in [&list, &single, &info] {
        let shown = result.to_string();
        assert!(
            shown.contains("********") && !shown.contains("4321") && !shown.contains("8765"),
            "{shown}"
        );
    }
    assert!(
        info.warnings()[0].starts_with("thing coded-b: the server's value of `count` does not fit"),
        "{info}"
    );
    assert_eq!(info.warnings()[2], r#"coded-b None Some("b")"#);
}

#[test]
fn a_returned_duration_is_documented_with_its_unit() {
    let yaml = documentation::<ListModule>(package!());
    let (_, returned) = yaml.split_once("RETURN:").unwrap();
    let (_, from_ttl) = returned.split_once(" ttl:\n").unwrap();
    let (entry, _) = from_ttl.split_once("returned:").unwrap();
    assert!(
        entry.contains("Returned in seconds.") && entry.contains("float"),
        "{entry}"
    );
}

#[test]
fn the_account_is_documented_and_an_action_can_read_it() {
    let yaml = documentation::<ListModule>(package!());
    let (_, returned) = yaml.split_once("RETURN:").unwrap();
    for key in [
        "name",
        "operation",
        "status",
        "changed",
        "msg",
        "before",
        "after",
        "synonyms",
    ] {
        assert!(
            returned.contains(&format!("  {key}:\n")),
            "{key}: {returned}"
        );
    }

    given(json!({"b": {"note": "x"}}));
    let result =
        task(json!({"things": [{"name": "b", "note": "y"}, {"name": "c", "state": "absent"}]}))
            .run();
    let items = Vec::<Outcome<String, Thing>>::from_output(result["things"].clone()).unwrap();
    assert_eq!(items.to_output(), result["things"]);
    let item = &items[0];
    assert_eq!(
        (item.key().as_str(), item.operation(), item.status()),
        ("b", Some(Operation::Update), ItemStatus::Done)
    );
    assert!(item.changed() && !items[1].changed());
    let notes = [item.before(), item.after()].map(|side| side.unwrap().note.as_deref());
    assert_eq!(notes, [Some("x"), Some("y")]);
}

#[test]
fn after_any_failed_write_the_account_and_the_server_agree_and_a_second_run_finishes() {
    let mut random = Rng::with_seed(22);
    let mut failures = 0;
    for _ in 0..200 {
        let mut before = json!({});
        let mut goal = BTreeMap::new();
        let mut things = Vec::new();
        let purge = random.bool();
        for name in ["a", "b", "c", "d", "e", "root"] {
            let mut object = || json!({"note": random.u8(..2).to_string(), "zone": random.u8(..2).to_string(), "active": true, "count": 1, "template": "t", "password": "first-word"});
            let (old, mut new) = (object(), object());
            let exists = random.bool();
            if exists {
                before[name] = old.clone();
            }
            match random.u8(..4) {
                0 => things.push(json!({"name": name, "state": "absent"})),
                1 if exists && (!purge || name == "root") => {
                    drop(goal.insert(name.to_owned(), old))
                }
                1 => {}
                _ => {
                    goal.insert(name.to_owned(), new.clone());
                    new["name"] = json!(name);
                    things.push(new);
                }
            }
        }
        random.shuffle(&mut things);
        let keep_going = random.bool();
        let fault = random
            .choice([
                Fault::Refused,
                Fault::RefusedTooLate,
                Fault::AnswerLost,
                Fault::RequestLost,
            ])
            .unwrap();
        let faulty = random.usize(..4);
        given(before.clone());
        fake::with(|fake| fake.faults.insert(faulty, fault));
        let task = task(
            json!({"things": things, "purge": purge, "purge_all": purge, "keep_going": keep_going, "recreate": true, "update_password": "on_create"}),
        );

        let result = task.run();
        let case = format!("{fault:?} at {faulty} of {:?}: {result}", requests());
        let failed = requests()
            .get(faulty)
            .map(|request| request.split_once(' ').unwrap().1.to_owned());
        assert_eq!(result.failed(), failed.is_some(), "{case}");
        let mut changed = Vec::new();
        for item in result["things"].as_list().unwrap() {
            let name = item["name"].as_str().unwrap();
            let now = objects().get(name).cloned();
            let differs = now.as_ref() != before.get(name);
            let was_sent = requests()
                .iter()
                .any(|request| request.ends_with(&format!(" {name}")));
            if let Some(after) = item.get("after") {
                let note = now.as_ref().and_then(|now| now["note"].as_str());
                assert_eq!(after["note"].as_str(), note, "{case}");
            }
            assert_eq!(
                "failed" == item["status"],
                failed.as_deref() == Some(name),
                "{case}"
            );
            match item["status"].as_str().unwrap() {
                "done" => assert_eq!(now.as_ref(), goal.get(name), "{case}"),
                "not_tried" => assert!(!was_sent && now.as_ref() != goal.get(name), "{case}"),
                _ => assert!(!item["msg"].is_null(), "{case}"),
            }
            // A lost request might yet arrive.
            let is_uncertain = fault == Fault::RequestLost && failed.as_deref() == Some(name);
            assert_eq!(
                item["changed"].as_bool(),
                Some(differs || is_uncertain),
                "{name}: {case}"
            );
            if differs || is_uncertain {
                changed.push(name);
            }
        }
        assert_eq!(
            (result.changed(), headers(&result)),
            (!changed.is_empty(), changed),
            "{case}"
        );
        let listed = |request: &String| {
            things
                .iter()
                .any(|item| request.ends_with(&format!(" {}", item["name"].as_str().unwrap())))
        };
        assert!(
            requests()
                .iter()
                .skip(faulty + 1)
                .all(|request| keep_going && listed(request)),
            "{case}"
        );
        failures += usize::from(result.failed());

        fake::with(|fake| fake.faults.clear());
        assert!(!task.run().failed(), "{case}");
        assert_eq!(objects(), goal, "{case}");
    }
    assert!(failures > 100, "{failures}");
}

#[test]
fn only_what_named_a_deleted_item_may_go_with_it() {
    for (tags, may_go) in [
        (json!(["b"]), true),
        (json!(["c"]), false),
        (json!(["b", "c"]), false),
    ] {
        given(json!({"a": {"tags": tags}, "b": {}}));
        fake::with(|fake| fake.adds = Some(json!({"tags": null})));
        let things = json!([{"name": "b", "state": "absent"}, {"name": "a", "note": "x"}]);
        let result = task(json!({"things": things, "wait": "1ms"})).run();
        assert_eq!(result.failed(), !may_go, "{result}");
        assert_eq!(result.warnings().len(), usize::from(may_go), "{result}");
    }
}
