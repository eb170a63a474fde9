//! A server of JSON objects by name, with the habits that make lists hard. It uses none of the library's logic.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value as Json, json};

/// In the server's order.
pub type Objects = Vec<(String, Json)>;

/// How the server behaves, and what its module says of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    pub update: Update,
    pub listing: Listing,
    pub children: Children,
    pub page_size: Option<usize>,
    /// It trims a name, ignores its case, and takes `e` with a combining accent for `é`.
    pub folds_names: bool,
    pub if_name_is_taken: Taken,
    /// A write that rests on an outdated `revision` is a conflict.
    pub checks_revisions: bool,
    /// `www:A` cannot be created beside `www:CNAME`.
    pub has_rivals: bool,
    /// A delete leaves `{"note": "default"}`.
    pub only_resets: bool,
    /// How many readings still show the old state after a write.
    pub lag: usize,
    pub is_ordered: bool,
    pub purges_first: bool,
    pub is_independent: bool,
    pub is_batched: bool,
    /// How long a request is under way, so that others can overlap it.
    pub delay: Duration,
}

/// What the server does with the body of an update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Update {
    #[default]
    Merge,
    ReplaceKeys,
    ReplaceObject,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Listing {
    #[default]
    Full,
    NamesOnly,
    /// It is full, and there is no other way to read an object.
    OnlyWay,
}

/// What a delete of `ann` means for `ann.key`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Children {
    #[default]
    Stay,
    GoAlong,
    Prevent,
}

/// What a creation does to an object that has its name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Taken {
    #[default]
    Conflict,
    Overwrite,
    AddAnother,
}

/// What happens once, just as a certain request arrives.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The write is accepted, and has no effect.
    Ignore,
    Fail(Failure),
    Panic,
    /// A second writer merges this into the object of that name, or creates it.
    OtherWrites(String, Json),
    OtherDeletes(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Conflict,
    NotFound,
    Invalid,
    /// The connection breaks, before the request has had any effect.
    Broken,
}

#[derive(Default)]
pub struct State {
    pub objects: Objects,
    /// What the server would hold if only the second writer had been at it.
    pub without_task: Objects,
    /// Such as `LIST 1` for a first page, `GET ann` and `PATCH ann`.
    pub requests: Vec<String>,
    /// Those that have not happened yet, each with its request.
    pub events: Vec<(String, Event)>,
    /// By method, the most requests that were under way at once.
    pub most_at_once: BTreeMap<String, usize>,
    under_way: usize,
    revision: u64,
    outdated: Objects,
    outdated_readings: usize,
}

pub struct Simulated {
    pub address: String,
    pub habits: Habits,
    state: Mutex<State>,
}

static SERVERS: Mutex<BTreeMap<String, Arc<Simulated>>> = Mutex::new(BTreeMap::new());

impl Simulated {
    /// `objects` is a list of objects, each with its `name`.
    pub fn start(habits: Habits, objects: Json) -> Arc<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let mut state = State::default();
        for object in objects.as_array().unwrap() {
            let mut object = object.clone();
            let name = object.as_object_mut().unwrap().remove("name").unwrap();
            state.objects.push((name.as_str().unwrap().into(), object));
        }
        state.without_task = state.objects.clone();

        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let server = Arc::new(Self {
            address: format!("simulated {} {number}", std::process::id()),
            habits,
            state: Mutex::new(state),
        });
        let mut servers = SERVERS.lock().unwrap();
        servers.insert(server.address.clone(), server.clone());
        server
    }

    pub fn at(address: &str) -> Arc<Self> {
        SERVERS.lock().unwrap()[address].clone()
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the event happen at the next such request. Several for one request happen one at a time.
    pub fn on(&self, request: &str, event: Event) {
        self.state().events.push((request.into(), event));
    }

    /// What it holds, without the revisions.
    pub fn objects(&self) -> Objects {
        without_revisions(&self.state().objects)
    }

    pub fn names(&self) -> Vec<String> {
        self.objects().into_iter().map(|(name, _)| name).collect()
    }

    /// Null if there is none.
    pub fn object(&self, name: &str) -> Json {
        find(&self.objects(), name).cloned().unwrap_or_default()
    }

    pub fn writes(&self) -> Vec<String> {
        let mut requests = self.state().requests.clone();
        requests.retain(|request| !request.starts_with("GET") && !request.starts_with("LIST"));
        requests
    }

    /// Forgets the requests, and shows every write from now on.
    pub fn settle(&self) {
        let mut state = self.state();
        state.requests.clear();
        state.outdated_readings = 0;
    }

    /// The name under which it keeps an object.
    pub fn spelling(&self, name: &str) -> String {
        if !self.habits.folds_names {
            return name.into();
        }
        name.trim().to_lowercase().replace("e\u{301}", "é")
    }

    pub fn get(&self, name: &str) -> Result<Option<Json>, Failure> {
        let (mut state, _) = self.receive("GET", name)?;
        Ok(find(state.shown(), &self.spelling(name)).cloned())
    }

    /// Fetches page after page, by their offsets.
    pub fn list(&self) -> Result<Objects, Failure> {
        let size = self.habits.page_size.unwrap_or(usize::MAX);
        let mut all = Objects::new();
        for page in 1.. {
            let (mut state, _) = self.receive("LIST", &page.to_string())?;
            let shown = state.shown();
            all.extend(shown.iter().skip(all.len()).take(size).cloned());
            if all.len() >= shown.len() {
                break;
            }
        }
        Ok(all)
    }

    pub fn create(&self, name: &str, body: Json) -> Result<(), Failure> {
        self.write("POST", name, |objects, name| {
            let owner = name.split(':').next();
            let is_rival = |(other, _): &(String, Json)| other.split(':').next() == owner;
            if self.habits.has_rivals && objects.iter().any(is_rival) {
                return Err(Failure::Conflict);
            }
            match (position(objects, name), self.habits.if_name_is_taken) {
                (None, _) | (_, Taken::AddAnother) => objects.push((name.into(), body)),
                (Some(index), Taken::Overwrite) => objects[index].1 = body,
                (Some(_), Taken::Conflict) => return Err(Failure::Conflict),
            }
            Ok(())
        })
    }

    pub fn update(&self, name: &str, revision: &Json, body: Json) -> Result<(), Failure> {
        self.write("PATCH", name, |objects, name| {
            let index = self.position_at(objects, name, revision)?;
            let object = &mut objects[index].1;
            match self.habits.update {
                Update::Merge => merge(object, body),
                Update::ReplaceObject => *object = body,
                Update::ReplaceKeys => {
                    for (key, value) in body.as_object().unwrap() {
                        object[key] = value.clone();
                    }
                }
            }
            Ok(())
        })
    }

    pub fn delete(&self, name: &str, revision: &Json) -> Result<(), Failure> {
        self.write("DELETE", name, |objects, name| {
            let index = self.position_at(objects, name, revision)?;
            if self.habits.only_resets {
                objects[index].1 = json!({"note": "default"});
                return Ok(());
            }
            let has_child = objects.iter().any(|(other, _)| is_child(other, name));
            if has_child && self.habits.children == Children::Prevent {
                return Err(Failure::Conflict);
            }
            objects.remove(index);
            if self.habits.children == Children::GoAlong {
                objects.retain(|(other, _)| !is_child(other, name));
            }
            Ok(())
        })
    }

    pub fn reorder(&self, order: &[String]) -> Result<(), Failure> {
        self.write("ORDER", "all", |objects, _| {
            objects.sort_by_key(|(name, _)| order.iter().position(|other| other == name));
            Ok(())
        })
    }

    fn position_at(&self, objects: &Objects, name: &str, seen: &Json) -> Result<usize, Failure> {
        let index = position(objects, name).ok_or(Failure::NotFound)?;
        if self.habits.checks_revisions && objects[index].1["revision"] != *seen {
            return Err(Failure::Conflict);
        }
        Ok(index)
    }

    fn write(
        &self,
        method: &str,
        name: &str,
        change: impl FnOnce(&mut Objects, &str) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (mut state, event) = self.receive(method, name)?;
        if event == Some(Event::Ignore) {
            return Ok(());
        }
        if self.habits.lag > 0 && state.outdated_readings == 0 {
            state.outdated = state.objects.clone();
        }
        let name = self.spelling(name);
        change(&mut state.objects, &name)?;
        state.outdated_readings = self.habits.lag;
        state.mark_as_revised(&name);
        Ok(())
    }

    /// Notes a request, and lets its event happen.
    fn receive(
        &self,
        method: &str,
        name: &str,
    ) -> Result<(MutexGuard<'_, State>, Option<Event>), Failure> {
        let request = format!("{method} {name}");
        let mut state = self.state();
        let due = state.events.iter().position(|(on, _)| *on == request);
        let event = due.map(|index| state.events.remove(index).1);
        state.requests.push(request);
        match &event {
            Some(Event::Fail(failure)) => return Err(*failure),
            Some(Event::Panic) => panic!("a bug in the module"),
            Some(Event::OtherWrites(name, patch)) => state.let_other_write(name, patch),
            Some(Event::OtherDeletes(name)) => {
                state.objects.retain(|(other, _)| other != name);
                state.without_task.retain(|(other, _)| other != name);
            }
            Some(Event::Ignore) | None => {}
        }

        state.under_way += 1;
        let under_way = state.under_way;
        let most = state.most_at_once.entry(method.into()).or_default();
        *most = under_way.max(*most);
        drop(state);
        std::thread::sleep(self.habits.delay);
        let mut state = self.state();
        state.under_way -= 1;
        Ok((state, event))
    }
}

impl State {
    /// What one reading sees.
    fn shown(&mut self) -> &Objects {
        if self.outdated_readings == 0 {
            return &self.objects;
        }
        self.outdated_readings -= 1;
        &self.outdated
    }

    fn mark_as_revised(&mut self, name: &str) {
        self.revision += 1;
        if let Some(index) = position(&self.objects, name) {
            self.objects[index].1["revision"] = json!(self.revision);
        }
    }

    fn let_other_write(&mut self, name: &str, patch: &Json) {
        for objects in [&mut self.objects, &mut self.without_task] {
            match position(objects, name) {
                Some(index) => merge(&mut objects[index].1, patch.clone()),
                None => objects.push((name.into(), patch.clone())),
            }
        }
        self.mark_as_revised(name);
    }
}

pub fn is_child(name: &str, parent: &str) -> bool {
    let rest = name.strip_prefix(parent);
    rest.is_some_and(|rest| rest.starts_with('.'))
}

pub fn position(objects: &Objects, name: &str) -> Option<usize> {
    objects.iter().position(|(other, _)| other == name)
}

pub fn find<'a>(objects: &'a Objects, name: &str) -> Option<&'a Json> {
    Some(&objects[position(objects, name)?].1)
}

pub fn without_revisions(objects: &Objects) -> Objects {
    let mut objects = objects.clone();
    for (_, object) in &mut objects {
        object.as_object_mut().unwrap().remove("revision");
    }
    objects
}

/// RFC 7386.
pub fn merge(target: &mut Json, patch: Json) {
    let Json::Object(patch) = patch else {
        *target = patch;
        return;
    };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, value) in patch {
        if value.is_null() {
            target.as_object_mut().unwrap().remove(&key);
        } else {
            merge(&mut target[&key], value);
        }
    }
}
