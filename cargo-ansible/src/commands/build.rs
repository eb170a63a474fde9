//! `cargo ansible build`: compiles the crate, checks its plugins, and writes a layout.

use ansible_module_core::{Error, ErrorContext, Result};

use crate::cargo::{self, Target};
use crate::cli::{Build, Layout};
use crate::describe::{Description, Plugin, examples};
use crate::layout::plain::plain;
use crate::layout::plugins::{Home, plugins};
use crate::layout::{Built, Executable, collection};
use crate::project::Project;
use crate::terminal::{megabytes, status, warning};
use crate::tree::install;

const GALAXY_LIMIT: usize = 20_000_000;

pub fn build(options: &Build) -> Result<()> {
    let project = Project::load(options.manifest.manifest_path.as_deref())?;
    let host = Target::host()?;
    let mut targets = targets(options, &project, &host)?;

    // Only an executable for this machine can be asked to describe itself.
    let for_host = targets.iter().find(|target| target.same_platform(&host));
    let runnable = match for_host {
        Some(target) => cargo::release(&project, target, &host)?,
        None => cargo::debug(&project)?,
    };
    let description = Description::of(&runnable)?;
    check(&project, &description)?;
    if options.layout != Layout::Collection {
        warn_of_lost_routing(&description);
    }

    let runs_here = options.layout != Layout::Plain && description.has_controller_plugins();
    if runs_here && for_host.is_none() {
        let triple = &host.triple;
        status(
            "Adding",
            format!("{triple}, for the plugins that run on the controller"),
        );
        targets.push(host.clone());
    }
    let mut executables = Vec::new();
    for target in targets {
        executables.push(executable(&project, &description, target, &host)?);
    }

    let built = Built {
        project: &project,
        description: &description,
        executables: &executables,
    };
    write_layout(options, &built)
}

fn write_layout(options: &Build, built: &Built<'_>) -> Result<()> {
    let project = built.project;
    let tree = match options.layout {
        Layout::Collection => collection::collection(built)?,
        Layout::Playbook => plugins(built, Home::BesidePlaybook)?,
        Layout::Plain => plain(built)?,
    };
    let (name, whole_folder) = match options.layout {
        Layout::Collection => ("collection", Some(collection::folder(project))),
        Layout::Playbook | Layout::Plain => ("library", None),
    };
    let out = match &options.out {
        Some(out) => out.clone(),
        None => project.folder.join("target/ansible"),
    };
    let owner = format!("{}.{name}", project.collection());
    install(&out, &owner, &tree, whole_folder.as_deref())
        .with_context(|| format!("cannot write to {}", out.display()))?;

    let folder = whole_folder.as_deref().unwrap_or(name);
    status("Wrote", out.join(folder).display());
    let tarball = collection::tarball_name(project);
    if let Some(file) = tree.files.get(&tarball) {
        let size = file.content.len();
        let path = out.join(tarball);
        status("Wrote", format!("{} ({})", path.display(), megabytes(size)));
        if size > GALAXY_LIMIT {
            warning(
                "Galaxy refuses a tarball above 20 MB; build for fewer targets, or install it from a file or a URL",
            );
        }
    }
    Ok(())
}

/// The targets to build for. One that cannot be built is rejected before anything is compiled.
fn targets(options: &Build, project: &Project, host: &Target) -> Result<Vec<Target>> {
    let mut targets: Vec<Target> = Vec::new();
    let triples = if options.target.is_empty() {
        &project.settings.targets
    } else {
        &options.target
    };
    for triple in triples {
        let target = Target::new(triple)?;
        target.require_installed()?;
        cargo::missing_linker(project, &target, host)?;
        match targets.iter().find(|other| other.same_platform(&target)) {
            Some(other) if *other == target => {}
            Some(other) => {
                return Err(Error::msg(format!(
                    "{} and {triple} are for the same hosts; choose one",
                    other.triple
                )));
            }
            None => targets.push(target),
        }
    }
    if targets.len() > 1 && options.layout == Layout::Plain {
        return Err(Error::msg(
            "the plain layout holds one platform; give one --target, or use another layout",
        ));
    }
    if targets.is_empty() {
        targets.push(host.clone());
    }
    Ok(targets)
}

fn executable(
    project: &Project,
    description: &Description,
    target: Target,
    host: &Target,
) -> Result<Executable> {
    // The executable that described itself may already be this target's release build.
    let is_described = target.same_platform(host)
        && description
            .executable
            .components()
            .any(|part| part.as_os_str() == &*target.triple);
    let path = if is_described {
        description.executable.clone()
    } else {
        cargo::release(project, &target, host)?
    };
    let content = std::fs::read(path)?;
    if target.is_linux() && cargo::needs_loader(&content) {
        return Err(Error::msg(format!(
            "the executable for {} is not static; check your rustflags and linker",
            target.triple
        )));
    }
    status(
        "Built",
        format!(
            "{} ({}, {})",
            target.triple,
            target.linkage(),
            megabytes(content.len())
        ),
    );
    Ok(Executable { target, content })
}

/// Ansible reads `meta/runtime.yml` only in a collection.
fn warn_of_lost_routing(description: &Description) {
    for plugin in &description.plugins {
        let Plugin { kind, name, .. } = plugin;
        if !plugin.routing.is_empty() {
            warning(format!(
                "the former names and the deprecation of the {kind} {name} take effect only in a collection"
            ));
        }
    }
}

/// Reports the errors that the compiler cannot see.
fn check(project: &Project, description: &Description) -> Result<()> {
    let mut report = String::new();
    for plugin in &description.plugins {
        let Plugin { kind, name, .. } = plugin;
        let in_examples = examples::problems(project, description, plugin)?;
        for problem in plugin.problems.iter().chain(&in_examples) {
            report += &format!("\n  {kind} {name}: {problem}");
        }
        if shadows_built_in(plugin) {
            warning(format!(
                "Ansible has a {kind} `{name}` of its own, so that short name is ambiguous; consider another"
            ));
        }
    }
    if !report.is_empty() {
        return Err(Error::msg(format!("the plugins have mistakes:{report}")));
    }
    Ok(())
}

fn shadows_built_in(plugin: &Plugin) -> bool {
    let prefix = format!("{}: ", plugin.kind);
    include_str!("built_in_names.txt")
        .lines()
        .filter_map(|line| line.strip_prefix(&prefix))
        .flat_map(|names| names.split(' '))
        .any(|name| name == plugin.name)
}
