//! Checking every task in `EXAMPLES` against its module's options.

use ansible_module_core::{Dict, Result, Value};

use super::tasks::{Task, Tasks};
use super::{Description, Plugin, ask};
use crate::project::Project;
use crate::yaml;

pub fn problems(
    project: &Project,
    description: &Description,
    plugin: &Plugin,
) -> Result<Vec<String>> {
    let text = plugin.docs["EXAMPLES"].as_str().unwrap_or_default();
    let collection = project.collection();
    let groups_of = |name: &str| groups_of(project, description, name);
    let Tasks {
        tasks,
        mut problems,
    } = Tasks::find(text, &collection, &plugin.name, &groups_of);

    let shows_itself = tasks.iter().any(|task| task.module == plugin.name);
    if plugin.kind.is_task() && has_content(text) && problems.is_empty() && !shows_itself {
        problems.push(format!(
            "the examples hold no task that uses {collection}.{}",
            plugin.name
        ));
    }
    if !tasks.is_empty() {
        problems.extend(validation_errors(description, &tasks)?);
    }
    Ok(problems)
}

/// `None` unless the collection has this module, in Rust or among the author's Python.
fn groups_of(project: &Project, description: &Description, name: &str) -> Option<Vec<String>> {
    let mut groups = vec!["all".to_owned()];
    let is_it = |plugin: &&Plugin| plugin.kind.is_task() && plugin.name == name;
    if let Some(plugin) = description.plugins.iter().find(is_it) {
        groups.extend(plugin.groups.iter().cloned());
        return Some(groups);
    }
    let python_file = project.root().join(format!("plugins/modules/{name}.py"));
    python_file.exists().then_some(groups)
}

fn has_content(text: &str) -> bool {
    let documents = yaml::documents(text).unwrap_or_default();
    !documents.iter().all(Value::is_null)
}

/// Has the executable validate each task. It answers with a list of messages and nulls.
fn validation_errors(description: &Description, tasks: &[Task]) -> Result<Vec<String>> {
    let to_dict = |task: &Task| {
        Dict::new()
            .with("name", &task.module)
            .with("args", task.args.clone())
    };
    let request = Dict::new().with("tasks", tasks.iter().map(to_dict).collect::<Value>());
    let answers = ask(&description.executable, "--check-examples", &request)?;

    let mut errors = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        if let Some(error) = answers[index].as_str() {
            errors.push(format!("the example {} is refused: {error}", task.title));
        }
    }
    Ok(errors)
}
