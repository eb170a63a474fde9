//! A complete collection, as a folder and as a tarball.

use ansible_module_core::{Dict, ErrorContext, Result, Value};

use super::own_files::own_files;
use super::plugins::{Home, plugins};
use super::{Built, yaml_file};
use crate::output::{Tree, tarball};
use crate::project::Project;
use crate::yaml;

const RUNTIME: &str = "meta/runtime.yml";

pub fn folder(project: &Project) -> String {
    format!(
        "ansible_collections/{}/{}",
        project.settings.namespace, project.settings.name
    )
}

pub fn tarball_name(project: &Project) -> String {
    format!(
        "{}-{}-{}.tar.gz",
        project.settings.namespace, project.settings.name, project.package.version
    )
}

pub fn collection(built: &Built<'_>) -> Result<Tree> {
    let project = built.project;
    let mut tree = own_files(project)?;
    let mut runtime = routing(built);
    if tree.0.remove(RUNTIME).is_some() {
        let own =
            yaml::documents(&yaml::read_text(&project.folder.join(RUNTIME))?).context(RUNTIME)?;
        own.into_iter()
            .filter(|document| !document.is_null())
            .for_each(|document| merge(&mut runtime, document));
    }
    tree.add(
        RUNTIME,
        yaml_file(
            runtime
                .as_dict()
                .with_context(|| format!("{RUNTIME} is not a mapping"))?,
        ),
    )?;
    if !tree.0.contains_key("README.md") {
        tree.add("README.md", readme(built))?;
    }
    plugins(built, Home::Collection)?
        .0
        .into_iter()
        .try_for_each(|(path, file)| tree.add_file(path, file))?;

    let info = galaxy_info(project);
    let archive = tarball::pack(info.clone(), &tree)?;
    tree.add(
        "galaxy.yml",
        yaml_file(
            &info
                .into_iter()
                .filter(|(_, value)| !value.is_null())
                .collect(),
        ),
    )?;
    let mut output = Tree(
        tree.0
            .into_iter()
            .map(|(path, file)| (format!("{}/{path}", folder(project)), file))
            .collect(),
    );
    output.add(tarball_name(project), archive)?;
    Ok(output)
}

fn routing(built: &Built<'_>) -> Value {
    let tasks = Vec::from_iter(
        built
            .description
            .plugins
            .iter()
            .filter(|plugin| plugin.is_task())
            .map(|plugin| &plugin.name),
    );
    // Ansible would find each by its name, but not through a redirect that the author adds.
    let route = |name: &String| {
        Dict::new().with(
            "action_plugin",
            format!("{}.{name}", built.project.collection()),
        )
    };
    let routing = Dict::new().with(
        "modules",
        Dict::from_iter(tasks.iter().map(|name| (*name, route(name)))),
    );
    Dict::new()
        .with("requires_ansible", ">=2.16.0")
        .with("action_groups", Dict::new().with("all", tasks))
        .with("plugin_routing", routing)
        .into()
}

/// Mappings are merged, lists are joined, and otherwise the author's value wins.
fn merge(generated: &mut Value, own: Value) {
    match (generated, own) {
        (Value::Dict(generated), Value::Dict(own)) => {
            for (key, value) in own {
                match generated.get_mut(&key) {
                    Some(existing) => merge(existing, value),
                    None => drop(generated.insert(key, value)),
                }
            }
        }
        (Value::List(generated), Value::List(mut own)) => {
            own.retain(|item| !generated.contains(item));
            generated.extend(own);
        }
        (generated, own) => *generated = own,
    }
}

fn galaxy_info(project: &Project) -> Dict {
    let Project {
        package, settings, ..
    } = project;
    let or = |own: &[String], usual: String| {
        if own.is_empty() {
            vec![usual]
        } else {
            own.to_vec()
        }
    };
    // Galaxy takes a list of licences, not an expression.
    let words = package
        .license
        .iter()
        .flat_map(|expression| expression.split([' ', '(', ')', '/']));
    let licenses = Value::from_iter(words.filter(|word| {
        !matches!(*word, "" | "OR" | "AND" | "WITH") && !word.ends_with("-exception")
    }));
    Dict::new()
        .with("namespace", &settings.namespace)
        .with("name", &settings.name)
        .with("version", package.version.to_string())
        .with("readme", "README.md")
        .with(
            "authors",
            or(
                &package.authors,
                format!("The {} authors", project.collection()),
            ),
        )
        .with("description", package.description.as_ref())
        .with("license", licenses)
        .with(
            "license_file",
            package
                .license_file
                .as_ref()
                .filter(|_| package.license.is_none())
                .map(|path| path.as_str()),
        )
        .with("tags", or(&settings.tags, "tools".into()))
        .with("dependencies", Dict::from_iter(&settings.dependencies))
        .with("repository", package.repository.as_ref())
        .with("documentation", package.documentation.as_ref())
        .with("homepage", package.homepage.as_ref())
        .with("issues", Value::Null)
}

fn readme(built: &Built<'_>) -> String {
    let entry = |plugin: &crate::description::Plugin| {
        let summary = plugin.docs["DOCUMENTATION"]["short_description"]
            .as_str()
            .unwrap_or_default();
        format!("- `{}` ({}): {summary}\n", plugin.name, plugin.kind)
    };
    format!(
        "# {}\n\n{}",
        built.project.collection(),
        String::from_iter(built.description.plugins.iter().map(entry))
    )
}
