//! What Galaxy is told about the collection, and what it would refuse.

mod contents;
mod licenses;
mod metadata;
mod ranges;

use std::collections::BTreeMap;

use ansible_module_core::{Dict, Error, Result, Value};

use super::Built;
use super::own_files::license_path;
use crate::project::{GALAXY_FILE, Project};
use crate::tree::Tree;
use crate::{terminal, yaml};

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

/// Rejects what would give a collection that cannot be installed, or that says what its author does not.
pub fn check(project: &Project) -> Result<()> {
    for (collection, range) in dependencies(project) {
        if let Some(advice) = ranges::rewritten(&range) {
            return Err(Error::msg(format!(
                "ansible-galaxy cannot install {collection} at `{range}`; in `dependencies`, write `{advice}`"
            )));
        }
    }

    let own_file = project.folder.join(GALAXY_FILE);
    if !own_file.exists() {
        return Ok(());
    }
    let (own, generated) = (yaml::read_document(&own_file)?, info(project));
    let mut differing = Vec::new();
    for key in [
        "namespace",
        "name",
        "version",
        "license",
        "license_file",
        "dependencies",
    ] {
        let is_empty = [
            Value::Null,
            "".into(),
            Dict::new().into(),
            Value::List(Vec::new()),
        ]
        .contains(&own[key]);
        let is_same =
            own[key] == generated[key] || Value::from([own[key].clone()]) == generated[key];
        if !is_empty && !is_same {
            differing.push(key);
        }
    }
    if differing.is_empty() {
        return Ok(());
    }
    Err(Error::msg(format!(
        "{GALAXY_FILE} and Cargo.toml disagree on: {}. To let {GALAXY_FILE} rule, move the sources to a crate from \
         `cargo ansible init`. To let Cargo.toml rule, delete {GALAXY_FILE}",
        differing.join(", ")
    )))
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

pub fn license_list(project: &Project) -> Vec<String> {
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
