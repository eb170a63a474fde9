//! Checking every task in `EXAMPLES` against its module's options.

use ansible_module_core::{Dict, Result, Value};

use crate::description::{Description, Plugin};
use crate::project::Project;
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

pub fn problems(
    project: &Project,
    description: &Description,
    plugin: &Plugin,
) -> Result<Vec<String>> {
    let text = plugin.docs["EXAMPLES"].as_str().unwrap_or_default();
    let exists = |name: &str| {
        description
            .plugins
            .iter()
            .any(|plugin| plugin.is_task() && plugin.name == name)
            || project
                .folder
                .join(format!("plugins/modules/{name}.py"))
                .exists()
    };
    let Tasks {
        tasks,
        mut problems,
    } = Tasks::find(text, &project.collection(), &plugin.name, &exists);
    let has_content =
        yaml::documents(text).is_ok_and(|documents| !documents.iter().all(Value::is_null));
    let shows_itself = tasks
        .iter()
        .any(|task| task["name"].as_str() == Some(&plugin.name));
    if plugin.is_task() && has_content && problems.is_empty() && !shows_itself {
        problems.push(format!(
            "the examples hold no task that uses {}.{}",
            project.collection(),
            plugin.name
        ));
    }
    if !tasks.is_empty() {
        let errors = description.check_tasks(tasks.clone())?;
        let refused = tasks
            .iter()
            .enumerate()
            .filter_map(|(index, task)| Some((&task["title"], errors[index].as_str()?)));
        problems.extend(
            refused.map(|(title, error)| format!("the example {title} is refused: {error}")),
        );
    }
    Ok(problems)
}

/// The tasks that use a collection's modules, each as `{name, title, args}`, and what is wrong with the others.
#[derive(Default)]
pub struct Tasks {
    pub tasks: Vec<Dict>,
    pub problems: Vec<String>,
}

impl Tasks {
    /// Only the module that is being documented, `own`, may go by its short name.
    pub fn find(text: &str, collection: &str, own: &str, exists: &dyn Fn(&str) -> bool) -> Self {
        let mut finder = Finder {
            collection,
            own,
            exists,
            found: Self::default(),
        };
        match yaml::documents(text) {
            Ok(documents) => documents
                .iter()
                .for_each(|document| finder.walk(document, &Dict::new())),
            Err(error) => finder
                .found
                .problems
                .push(format!("the examples are not valid YAML: {error}")),
        }
        finder.found
    }
}

struct Finder<'a> {
    collection: &'a str,
    own: &'a str,
    exists: &'a dyn Fn(&str) -> bool,
    found: Tasks,
}

impl Finder<'_> {
    fn walk(&mut self, node: &Value, inherited_defaults: &Dict) {
        let Value::Dict(task) = node else {
            return node
                .as_list()
                .unwrap_or_default()
                .iter()
                .for_each(|item| self.walk(item, inherited_defaults));
        };
        let mut defaults = inherited_defaults.clone();
        defaults.extend(
            task["module_defaults"]
                .as_dict()
                .cloned()
                .unwrap_or_default(),
        );
        for (key, value) in task.iter() {
            match (key, value) {
                _ if TASK_LISTS.contains(&key) => self.walk(value, &defaults),
                ("action" | "local_action", Value::String(line)) => {
                    let (module, pairs) = line.split_once(' ').unwrap_or((line, ""));
                    self.note(module, &pairs.into(), task, &defaults);
                }
                ("action" | "local_action", Value::Dict(action)) => {
                    let mut args = action.clone();
                    let module = args.remove("module").unwrap_or_default();
                    self.note(
                        module.as_str().unwrap_or_default(),
                        &args.into(),
                        task,
                        &defaults,
                    );
                }
                _ => self.note(key, value, task, &defaults),
            }
        }
    }

    fn note(&mut self, module: &str, given: &Value, task: &Dict, defaults: &Dict) {
        let collection = self.collection;
        let is_own = module == self.own && !task.contains_key("hosts");
        let Some(name) = module
            .strip_prefix(&format!("{collection}."))
            .or(is_own.then_some(module))
        else {
            return;
        };
        if !(self.exists)(name) {
            return self.found.problems.extend(
                (!is_own).then(|| format!("the examples use {module}, which does not exist")),
            );
        }
        let is_template = |value: &Value| {
            value
                .as_str()
                .is_some_and(|text| text.trim_start().starts_with("{{"))
        };
        let title = if task["name"].is_null() {
            module.into()
        } else {
            task["name"].clone()
        };
        let given = match given {
            _ if is_template(given) || is_template(&task["args"]) => None,
            Value::Null => Some(Dict::new()),
            Value::Dict(args) => Some(args.clone()),
            other => match other.as_str().and_then(key_value_pairs) {
                None => {
                    return self.found.problems.push(format!(
                        "the example {title} gives neither a mapping nor key=value pairs"
                    ));
                }
                pairs => pairs,
            },
        };
        let sources = [
            &defaults[&format!("group/{collection}.all")],
            &defaults[module],
            &task["args"],
        ];
        let inherited = sources
            .into_iter()
            .filter_map(Value::as_dict)
            .flat_map(Dict::clone);
        let args = given.map(|given| Dict::from_iter(inherited.chain(given)));
        self.found.tasks.push(
            Dict::new()
                .with("name", name)
                .with("title", title)
                .with("args", args),
        );
    }
}

fn key_value_pairs(text: &str) -> Option<Dict> {
    // A template may hold spaces and quotes, and only its presence matters.
    let mut pieces = text.split("{{");
    let first = pieces.next()?.to_owned();
    let text = pieces.fold(first, |text, piece| {
        text + "{{}}" + piece.split_once("}}").map_or("", |(_, after)| after)
    });
    shlex::split(&text)?
        .iter()
        .map(|pair| pair.split_once('='))
        .collect()
}
