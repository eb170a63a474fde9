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
    let exists = |name: &str| module_exists(project, description, name);
    let Tasks {
        tasks,
        mut problems,
    } = Tasks::find(text, &collection, &plugin.name, &exists);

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

/// Whether the collection has this module, in Rust or among the author's Python.
fn module_exists(project: &Project, description: &Description, name: &str) -> bool {
    let is_it = |plugin: &Plugin| plugin.kind.is_task() && plugin.name == name;
    let python_file = project.folder.join(format!("plugins/modules/{name}.py"));
    description.plugins.iter().any(is_it) || python_file.exists()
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
