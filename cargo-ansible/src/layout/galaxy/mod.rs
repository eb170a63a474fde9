//! What Galaxy is told about the collection, and what it would refuse.

mod contents;
mod licenses;
mod metadata;

use std::collections::BTreeMap;

use ansible_module_core::{Dict, Value};

use super::Built;
use super::own_files::license_path;
use crate::project::Project;
use crate::terminal;
use crate::tree::Tree;

/// The `collection_info` of `MANIFEST.json`. Without its nulls, it is `galaxy.yml`.
pub fn info(project: &Project) -> Dict {
    let package = &project.package;
    let settings = &project.settings;

    let mut tags = settings.tags.clone();
    if tags.is_empty() {
        tags.push("tools".into());
    }
    let licenses = license_list(project);
    // Galaxy takes one of the two.
    let license_file = if licenses.is_empty() {
        license_path(project)
    } else {
        None
    };
    let dependencies: Dict = dependencies(project).into_iter().collect();

    Dict::new()
        .with("namespace", &settings.namespace)
        .with("name", &settings.name)
        .with("version", package.version.to_string())
        .with("readme", "README.md")
        .with("authors", authors(project))
        .with("description", package.description.as_ref())
        .with("license", licenses)
        .with("license_file", license_file)
        .with("tags", tags)
        .with("dependencies", dependencies)
        .with("repository", package.repository.as_ref())
        .with("documentation", package.documentation.as_ref())
        .with("homepage", package.homepage.as_ref())
        .with("issues", Value::Null)
}

/// Only a warning, since the tarball can be installed without Galaxy.
pub fn warn_of_refusal(built: &Built<'_>, tree: &Tree, tarball: &[u8]) {
    let mut problems = metadata::problems(built.project);
    if let Some(path) = license_path(built.project)
        && !tree.files.contains_key(&path)
    {
        problems.push("`package.license-file` names no file".to_owned());
    }
    problems.extend(contents::problems(tree));
    let target_count = built.executables.len();
    problems.extend(contents::size_problem(tree, tarball, target_count));

    for problem in problems {
        terminal::warning(format!("Galaxy would refuse this collection: {problem}"));
    }
}

fn authors(project: &Project) -> Vec<String> {
    if project.package.authors.is_empty() {
        vec![format!("The {} authors", project.collection())]
    } else {
        project.package.authors.clone()
    }
}

fn license_list(project: &Project) -> Vec<String> {
    licenses::identifiers(project.package.license.as_deref().unwrap_or(""))
}

/// Galaxy takes no spaces in a range, though people write `>=1.0.0, <2.0.0`.
fn dependencies(project: &Project) -> BTreeMap<String, String> {
    let mut dependencies = project.settings.dependencies.clone();
    for range in dependencies.values_mut() {
        range.retain(|character| character != ' ');
    }
    dependencies
}
