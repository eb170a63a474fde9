use ansible_module_core::{Error, ErrorContext, Result};

use crate::cli::{Build, Layout};
use crate::description::{Description, Plugin};
use crate::layout::plugins::{Home, plugins};
use crate::layout::{self, Built, Executable, collection};
use crate::output::install::install;
use crate::project::Project;
use crate::target::Target;
use crate::terminal::{megabytes, status, warning};
use crate::{compile, examples};

const GALAXY_LIMIT: usize = 20_000_000;

pub fn build(options: &Build) -> Result<()> {
    let project = Project::load(&options.manifest)?;
    let host = Target::host()?;
    let mut targets = targets(options, &project, &host)?;
    let for_host = targets.iter().find(|target| target.same_platform(&host));
    let description = Description::of(&match for_host {
        Some(target) => compile::release(&project, target, &host)?,
        None => compile::debug(&project)?,
    })?;
    check(&project, &description)?;
    if for_host.is_none()
        && options.layout != Layout::Plain
        && description
            .plugins
            .iter()
            .any(|plugin| plugin.kind != "module")
    {
        status(
            "Adding",
            format!(
                "{}, for the plugins that run on the controller",
                host.triple
            ),
        );
        targets.push(host.clone());
    }
    let executables = targets
        .into_iter()
        .map(|target| executable(&project, &description, target, &host))
        .collect::<Result<Vec<_>>>()?;

    let built = Built {
        project: &project,
        description: &description,
        executables: &executables,
    };
    let (name, tree, whole) = match options.layout {
        Layout::Collection => (
            "collection",
            collection::collection(&built)?,
            Some(collection::folder(&project)),
        ),
        Layout::Playbook => ("library", plugins(&built, Home::BesidePlaybook)?, None),
        Layout::Plain => ("library", layout::plain(&built)?, None),
    };
    let out = options
        .out
        .clone()
        .unwrap_or_else(|| project.folder.join("target/ansible"));
    let owner = format!("{}.{name}", project.collection());
    install(&out, &owner, &tree, whole.as_deref())
        .with_context(|| format!("cannot write to {}", out.display()))?;
    status(
        "Wrote",
        out.join(whole.as_deref().unwrap_or(name)).display(),
    );
    let tarball = collection::tarball_name(&project);
    if let Some(size) = tree.0.get(&tarball).map(|file| file.content.len()) {
        status(
            "Wrote",
            format!("{} ({})", out.join(tarball).display(), megabytes(size)),
        );
        if size > GALAXY_LIMIT {
            warning(
                "Galaxy refuses a tarball above 20 MB; build for fewer targets, or install it from a file or a URL",
            );
        }
    }
    Ok(())
}

/// Refuses what cannot be built before anything is.
fn targets(options: &Build, project: &Project, host: &Target) -> Result<Vec<Target>> {
    let mut targets: Vec<Target> = Vec::new();
    for triple in if options.target.is_empty() {
        &project.settings.targets
    } else {
        &options.target
    } {
        let target = Target::new(triple)?;
        target.require_installed()?;
        compile::missing_linker(project, &target, host)?;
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
    Ok(if targets.is_empty() {
        vec![host.clone()]
    } else {
        targets
    })
}

fn executable(
    project: &Project,
    description: &Description,
    target: Target,
    host: &Target,
) -> Result<Executable> {
    let is_described = target.same_platform(host)
        && description
            .executable
            .components()
            .any(|part| part.as_os_str() == &*target.triple);
    let content = std::fs::read(if is_described {
        description.executable.clone()
    } else {
        compile::release(project, &target, host)?
    })?;
    if target.is_linux() && compile::needs_loader(&content) {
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

/// The mistakes that the compiler cannot see.
fn check(project: &Project, description: &Description) -> Result<()> {
    let mut report = String::new();
    for plugin in &description.plugins {
        for problem in
            plugin
                .problems
                .iter()
                .chain(&examples::problems(project, description, plugin)?)
        {
            report += &format!("\n  {} {}: {problem}", plugin.kind, plugin.name);
        }
        if shadows_built_in(plugin) {
            let Plugin { kind, name, .. } = plugin;
            warning(format!(
                "Ansible has a {kind} `{name}` of its own, so that short name is ambiguous; consider another"
            ));
        }
    }
    if report.is_empty() {
        Ok(())
    } else {
        Err(Error::msg(format!("the plugins have mistakes:{report}")))
    }
}

fn shadows_built_in(plugin: &Plugin) -> bool {
    let mut lines = include_str!("built_in_names.txt")
        .lines()
        .filter_map(|line| line.split_once(": "));
    lines.any(|(kind, names)| {
        kind == plugin.kind && names.split(' ').any(|name| name == plugin.name)
    })
}
