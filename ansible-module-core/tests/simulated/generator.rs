//! Random awkward servers, random tasks for them, and what the manual promises that a task leaves.

use std::sync::Arc;

use ansible_module_core::testing::TaskResult;
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::server::{
    Children, Event, Habits, Listing, Objects, Simulated, Taken, Update, find, is_child, position,
};

const NAMES: [&str; 7] = ["ann", "ann.key", "bob", "bob.key", "cy", "di", "ed"];
/// No task names it. It is on the first page, so deleting it shifts the others.
const BYSTANDER: &str = "_first";

fn pick<T, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    random.choice(choices).unwrap()
}

fn one_in(random: &mut Rng, count: u8) -> bool {
    random.u8(..count) == 0
}

pub fn habits(random: &mut Rng) -> Habits {
    use Children::{GoAlong, Prevent, Stay};

    let children = pick(random, [Stay, Stay, GoAlong, Prevent]);
    Habits {
        update: pick(
            random,
            [Update::Merge, Update::ReplaceKeys, Update::ReplaceObject],
        ),
        listing: pick(
            random,
            [Listing::Full, Listing::NamesOnly, Listing::OnlyWay],
        ),
        children,
        page_size: pick(random, [None, Some(2), Some(3)]),
        folds_names: one_in(random, 3),
        if_name_is_taken: pick(random, [Taken::Conflict, Taken::Overwrite]),
        checks_revisions: random.bool(),
        lag: pick(random, [0, 0, 0, 0, 0, 0, 1, 2]),
        is_ordered: one_in(random, 4),
        purges_first: one_in(random, 4),
        is_independent: children == Stay && random.bool(),
        is_batched: one_in(random, 4),
        ..Habits::default()
    }
}

/// A server with some objects, which have keys that no module declares.
pub fn server(random: &mut Rng, habits: Habits) -> Arc<Simulated> {
    let mut objects = Vec::new();
    for name in NAMES {
        if !one_in(random, 3) {
            let mut object = properties(random);
            object["name"] = json!(name);
            object["zone"] = json!("north");
            object["owner"] = json!("ops");
            if one_in(random, 5) {
                object["builtin"] = json!(true);
            }
            objects.push(object);
        }
    }
    random.shuffle(&mut objects);
    objects.insert(0, json!({"name": BYSTANDER}));
    Simulated::start(habits, objects.into())
}

fn properties(random: &mut Rng) -> Json {
    let mut chosen = json!({});
    if random.bool() {
        chosen["note"] = json!(pick(random, ["a", "b"]));
    }
    if random.bool() {
        chosen["teams"] = pick(random, [json!(["a"]), json!(["b"]), json!(["a", "c"])]);
    }
    chosen
}

/// A task for one object or for a list.
#[derive(Debug)]
pub struct RandomTask {
    pub items: Vec<Json>,
    /// All other options.
    pub options: Json,
    pub is_list: bool,
}

pub fn task(random: &mut Rng) -> RandomTask {
    let is_list = !one_in(random, 4);
    let mut names = NAMES.to_vec();
    random.shuffle(&mut names);
    names.truncate(if is_list { random.usize(1..=6) } else { 1 });

    let mut items = Vec::new();
    for name in names {
        let mut item = properties(random);
        item["name"] = match random.u8(..24) {
            0 => json!(name.to_uppercase()),
            1 => json!(format!("{name} ")),
            _ => json!(name),
        };
        item["state"] = json!(pick(random, ["present", "present", "present", "absent"]));
        if one_in(random, 6) {
            item["zone"] = json!("south");
        }
        items.push(item);
    }

    let mut options = json!({"append": one_in(random, 3), "recreate": true});
    if is_list {
        let keeps_any = items.iter().any(|item| item["state"] == "present");
        options["purge"] = json!(random.bool() && keeps_any);
        options["keep_going"] = json!(one_in(random, 4));
        options["parallelism"] = json!(pick(random, [1, 3]));
    }
    RandomTask {
        items,
        options,
        is_list,
    }
}

/// Something that may happen during the task, with the request at which it does.
pub fn event(random: &mut Rng, server: &Simulated, task: &RandomTask) -> (String, Event) {
    let item = random.choice(&task.items).unwrap();
    let name = name_of(item).to_owned();
    let method = if server.object(&server.spelling(&name)).is_null() {
        "POST"
    } else if item["state"] == "absent" || item["zone"].is_string() {
        "DELETE"
    } else {
        "PATCH"
    };
    let write = format!("{method} {name}");

    // Without these, nobody can tell that an update has been lost.
    let habits = server.habits;
    let is_guarded = habits.checks_revisions && habits.if_name_is_taken == Taken::Conflict;
    let kinds = if is_guarded && NAMES.contains(&name.as_str()) {
        8
    } else {
        2
    };
    match random.u8(..kinds) {
        0 => ("LIST 2".into(), Event::OtherDeletes(BYSTANDER.into())),
        1 => (write, Event::Ignore),
        2 | 3 => (write, Event::OtherDeletes(name)),
        _ => {
            let patch = json!({"memo": "theirs", "teams": ["z"], "zone": "north"});
            (write, Event::OtherWrites(name, patch))
        }
    }
}

fn name_of(item: &Json) -> &str {
    item["name"].as_str().unwrap()
}

impl RandomTask {
    pub fn run(&self, server: &Simulated, is_dry: bool) -> TaskResult {
        let mut arguments = self.options.clone();
        if self.is_list {
            arguments["entries"] = json!(self.items);
            let task = server.many(arguments);
            return if is_dry { task.check() } else { task.run() };
        }
        super::server::merge(&mut arguments, self.items[0].clone());
        let task = server.one(arguments);
        if is_dry { task.check() } else { task.run() }
    }

    pub fn has_odd_spelling(&self) -> bool {
        let is_plain = |item: &Json| NAMES.contains(&name_of(item));
        !self.items.iter().all(is_plain)
    }

    /// The names that are to exist, as the server spells them.
    pub fn present(&self, server: &Simulated) -> Vec<String> {
        let mut names = Vec::new();
        for item in &self.items {
            if item["state"] == "present" {
                names.push(server.spelling(name_of(item)));
            }
        }
        names
    }

    /// What the server has to hold after a success, in no certain order.
    pub fn promised(&self, server: &Simulated, before: &Objects) -> Objects {
        let purges = self.options["purge"] == true;
        let mut listed = Objects::new();
        let mut unlisted = before.clone();
        let mut deleted = Vec::new();
        for item in &self.items {
            let name = server.spelling(name_of(item));
            let old = find(before, &name);
            let is_replaced = item["zone"].is_string();
            if old.is_some_and(|old| {
                item["state"] == "absent" || (is_replaced && old["zone"] != item["zone"])
            }) {
                deleted.push(name.clone());
            }
            if let Some(index) = position(&unlisted, &name) {
                unlisted.remove(index);
            }
            if item["state"] == "present" {
                listed.push((name, self.changed(old, item)));
            }
        }

        if purges {
            unlisted.retain(|(_, object)| object["builtin"] == true);
        } else if server.habits.children == Children::GoAlong {
            // To delete such a parent is to ask for that.
            unlisted.retain(|(name, _)| !deleted.iter().any(|parent| is_child(name, parent)));
        }
        listed.extend(unlisted);
        listed
    }

    fn changed(&self, old: Option<&Json>, item: &Json) -> Json {
        let mut object = old.cloned().unwrap_or(json!({}));
        for key in ["note", "zone"] {
            if let Some(value) = item.get(key) {
                object[key] = value.clone();
            }
        }
        if let Some(mut teams) = item["teams"].as_array().cloned() {
            if self.options["append"] == true {
                teams.extend(object["teams"].as_array().cloned().unwrap_or_default());
            }
            object["teams"] = teams.into();
        }
        object
    }
}

/// The objects without the orders that do not count: their own, and that of their sets.
pub fn meaning(mut objects: Objects) -> Objects {
    objects.sort_by(|left, right| left.0.cmp(&right.0));
    for (_, object) in &mut objects {
        if let Some(Json::Array(teams)) = object.get_mut("teams") {
            teams.sort_by_key(Json::to_string);
            teams.dedup();
        }
    }
    objects
}
