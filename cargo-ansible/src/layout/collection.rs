//! A complete collection, as a folder and as a tarball.

use std::path::Path;

use ansible_module_core::{Dict, Error, Result};

use super::own_files::own_files;
use super::plugins::{Home, plugins};
use super::{Built, galaxy, routing, sanity, yaml_file};
use crate::cargo::Profile;
use crate::project::Project;
use crate::tree::{Tree, tarball};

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
    galaxy::check(project)?;
    let mut tree = own_files(project)?;
    let own_routing = tree.files.remove(routing::PATH);
    let runtime = routing::runtime(built, own_routing.is_some())?;
    tree.add(routing::PATH, yaml_file(&runtime))?;
    if !tree.files.contains_key("README.md") {
        tree.add("README.md", readme(built))?;
    }
    let generated = plugins(built, Home::Collection)?;
    sanity::add_ignore_files(project, &runtime.into(), &generated, &mut tree)?;
    for (path, file) in generated.files {
        tree.add_file(path, file)?;
    }

    // The tarball has `MANIFEST.json` where the folder has `galaxy.yml`.
    let info = galaxy::info(project);
    let mut output = Tree::default();
    if built.profile == Profile::Release {
        let archive = tarball::pack(info.clone(), &tree)?;
        galaxy::warn_of_refusal(built, &tree, &archive);
        output.add(tarball_name(project), archive)?;
    }
    let galaxy_yml: Dict = info
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .collect();
    tree.add("galaxy.yml", yaml_file(&galaxy_yml))?;

    for (path, file) in tree.files {
        output.add_file(format!("{}/{path}", folder(project)), file)?;
    }
    Ok(output)
}

/// Rejects a folder that holds a collection which this crate has not built. A tarball would have its name and none of
/// its plugins.
pub fn check_is_ours(out: &Path, project: &Project, has_built_there: bool) -> Result<()> {
    let folder = out.join(folder(project));
    let has_plugins = folder
        .join("plugins")
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some());
    let is_installed = folder.join("MANIFEST.json").exists();
    if has_plugins && (is_installed || !has_built_there) {
        return Err(Error::msg(format!(
            "{} holds a collection that this crate has not built; to add Rust to it, run `cargo ansible init` in its source",
            folder.display()
        )));
    }
    Ok(())
}

fn readme(built: &Built<'_>) -> String {
    let mut text = format!("# {}\n\n", built.project.collection());
    for plugin in &built.description.plugins {
        let summary = &plugin.docs["DOCUMENTATION"]["short_description"];
        let summary = summary.as_str().unwrap_or_default();
        text += &format!("- `{}` ({}): {summary}\n", plugin.name, plugin.kind);
    }
    text
}
