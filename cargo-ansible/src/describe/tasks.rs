//! Finding the tasks that use a collection's modules in the YAML of examples.

use ansible_module_core::{Dict, Value};

use crate::yaml;

const TASK_LISTS: [&str; 7] = [
    "tasks",
    "pre_tasks",
    "post_tasks",
    "handlers",
    "block",
    "rescue",
    "always",
];

/// The action groups of one of the collection's modules, or `None` if it has no such module.
pub type GroupsOf<'a> = &'a dyn Fn(&str) -> Option<Vec<String>>;

pub struct Task {
    /// The short name of the module that it uses.
    pub module: String,
    pub title: Value,
    /// `None` if a template gives them all, so that they cannot be known.
    pub args: Option<Dict>,
}

/// The tasks that use a collection's modules, and what is wrong with the others.
#[derive(Default)]
pub struct Tasks {
    pub tasks: Vec<Task>,
    pub problems: Vec<String>,
}

impl Tasks {
    /// Only the module that is being documented, `own`, may go by its short name.
    pub fn find(text: &str, collection: &str, own: &str, groups_of: GroupsOf<'_>) -> Self {
        let mut finder = Finder {
            collection,
            own,
            groups_of,
            found: Self::default(),
        };
        match yaml::documents(text) {
            Ok(documents) => finder.walk(&Value::List(documents), &Dict::new()),
            Err(error) => finder.report(format!("the examples are not valid YAML: {error}")),
        }
        finder.found
    }
}

struct Finder<'a> {
    collection: &'a str,
    own: &'a str,
    groups_of: GroupsOf<'a>,
    found: Tasks,
}

impl Finder<'_> {
    fn report(&mut self, problem: String) {
        self.found.problems.push(problem);
    }

    /// Visits a play, a block or a task, or a list of them.
    fn walk(&mut self, node: &Value, inherited_defaults: &Dict) {
        let Value::Dict(task) = node else {
            for item in node.as_list().unwrap_or_default() {
                self.walk(item, inherited_defaults);
            }
            return;
        };
        let mut defaults = inherited_defaults.clone();
        if let Some(own_defaults) = task["module_defaults"].as_dict() {
            defaults.extend(own_defaults.clone());
        }
        for (key, value) in task.iter() {
            if TASK_LISTS.contains(&key) {
                self.walk(value, &defaults);
            } else {
                let (module, given) = module_call(key, value);
                self.add_task(&module, &given, task, &defaults);
            }
        }
    }

    /// Does nothing unless `module` is one of the collection's.
    fn add_task(&mut self, module: &str, given: &Value, task: &Dict, defaults: &Dict) {
        let collection = self.collection;
        let is_own = module == self.own && !task.contains_key("hosts");
        let name = match module.strip_prefix(&format!("{collection}.")) {
            Some(name) => name,
            None if is_own => module,
            None => return,
        };
        let Some(groups) = (self.groups_of)(name) else {
            if !is_own {
                self.report(format!("the examples use {module}, which does not exist"));
            }
            return;
        };
        let title = match &task["name"] {
            Value::Null => module.into(),
            title => title.clone(),
        };

        let args = if is_template(given) || is_template(&task["args"]) {
            None
        } else if let Some(given) = arguments(given) {
            let mut sources = Vec::new();
            for group in groups {
                sources.push(&defaults[format!("group/{collection}.{group}").as_str()]);
            }
            sources.extend([&defaults[module], &task["args"]]);

            let mut args = Dict::new();
            for source in sources {
                args.extend(source.as_dict().cloned().unwrap_or_default());
            }
            args.extend(given);
            Some(args)
        } else {
            self.report(format!(
                "the example {title} gives neither a mapping nor key=value pairs"
            ));
            return;
        };
        self.found.tasks.push(Task {
            module: name.into(),
            title,
            args,
        });
    }
}

/// The module that a key of a task would call, and what it gives that module.
fn module_call(key: &str, value: &Value) -> (String, Value) {
    match (key, value) {
        ("action" | "local_action", Value::String(line)) => {
            let (module, pairs) = line.split_once(' ').unwrap_or((line, ""));
            (module.into(), pairs.into())
        }
        ("action" | "local_action", Value::Dict(action)) => {
            let mut args = action.clone();
            let module = args.remove("module").unwrap_or_default();
            (module.as_str().unwrap_or_default().into(), args.into())
        }
        _ => (key.into(), value.clone()),
    }
}

fn is_template(value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    text.trim_start().starts_with("{{")
}

fn arguments(given: &Value) -> Option<Dict> {
    match given {
        Value::Null => Some(Dict::new()),
        Value::Dict(args) => Some(args.clone()),
        other => key_value_pairs(other.as_str()?),
    }
}

fn key_value_pairs(text: &str) -> Option<Dict> {
    // A template may hold spaces and quotes, and only its presence matters, so it is emptied.
    let mut pieces = text.split("{{");
    let mut simplified = pieces.next()?.to_owned();
    for piece in pieces {
        simplified += "{{}}";
        if let Some((_template, after)) = piece.split_once("}}") {
            simplified += after;
        }
    }
    let words = shlex::split(&simplified)?;
    words.iter().map(|word| word.split_once('=')).collect()
}

#[cfg(test)]
mod tests {
    use super::Tasks;

    #[test]
    fn a_task_inherits_defaults_and_may_use_pairs() {
        let text = "
- module_defaults: {a.b.user: {uid: 1}, group/a.b.users: {shell: sh}, group/a.b.other: {url: x}}
  block:
    - action: a.b.user uid=2 name={{ 'x y' }}
    - a.b.missing:
";
        let found = Tasks::find(text, "a.b", "user", &|name| {
            (name == "user").then(|| vec!["users".into()])
        });
        let args = found.tasks[0].args.as_ref().unwrap();
        assert_eq!(
            args.to_string(),
            r#"{"shell": "sh", "uid": "2", "name": "{{}}"}"#
        );
        assert_eq!(
            found.problems,
            ["the examples use a.b.missing, which does not exist"]
        );
    }
}
