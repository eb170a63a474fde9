//! `cargo ansible build`: compiles the crate, checks its plugins, and writes a layout.

pub mod in_place;
mod output;
mod twins;

use std::fs;

use ansible_module_core::{Error, Result};

use crate::cargo::{self, Machine, Profile, Target};
use crate::cli::{Build, Layout};
use crate::describe::{Description, Plugin, examples};
use crate::layout::in_place::{has_debug_executables, has_executables};
use crate::layout::{Built, Executable};
use crate::project::Project;
use crate::terminal::{status, warning};

pub fn build(options: &Build) -> Result<()> {
    let project = Project::load(options.manifest.manifest_path.as_deref())?;
    if project.existing.is_some() && (options.out.is_some() || options.layout != Layout::Collection)
    {
        return Err(Error::msg(
            "a crate in an existing collection builds in place, so it takes neither --out nor --layout",
        ));
    }
    if options.check && !options.debug && has_debug_executables(&project) {
        return Err(Error::msg(
            "the collection has the executables of a debug build; run `cargo ansible build` before you make a tarball",
        ));
    }
    let machine = Machine::new(&project)?;
    // A checkout has no executables, and is not stale for that.
    let needs_executables =
        !options.check || project.existing.is_none() || has_executables(&project);
    let targets = if needs_executables {
        targets(options, &project, &machine)?
    } else {
        Vec::new()
    };
    let mut plans = machine.plans(&project, &targets)?;
    let profile = if options.debug {
        Profile::Debug
    } else {
        Profile::Release
    };

    // Only an executable for this machine can be asked to describe itself.
    let for_host = plans
        .iter()
        .position(|plan| plan.target.same_platform(&machine.host));
    let runnable = match for_host {
        Some(index) => cargo::for_hosts(&project, &machine, &plans[index], profile)?,
        None => cargo::for_this_machine(&project, &machine)?,
    };
    let description = Description::of(&runnable)?;
    check(&project, &description)?;
    if options.layout != Layout::Collection {
        warn_of_lost_routing(&description);
    }

    let runs_here = options.layout != Layout::Plain && description.has_controller_plugins();
    if needs_executables && runs_here && for_host.is_none() {
        let own = machine.own_target(&project)?;
        status(
            "Adding",
            format!("{}, for the plugins that run on the controller", own.triple),
        );
        plans.extend(machine.plans(&project, &[own])?);
    }
    let mut executables = Vec::new();
    for (index, plan) in plans.into_iter().enumerate() {
        let path = if for_host == Some(index) {
            runnable.clone()
        } else {
            cargo::for_hosts(&project, &machine, &plan, profile)?
        };
        executables.push(Executable {
            target: plan.target,
            content: fs::read(path)?,
        });
    }

    let built = Built {
        project: &project,
        description: &description,
        executables: &executables,
        profile,
    };
    match &project.existing {
        Some(existing) => in_place::deliver(options, &built, existing),
        None => output::into_folder(options, &built),
    }
}

fn targets(options: &Build, project: &Project, machine: &Machine) -> Result<Vec<Target>> {
    if options.debug && options.target.is_empty() {
        return Ok(vec![machine.own_target(project)?]);
    }
    let triples = if options.target.is_empty() {
        &project.settings.targets
    } else {
        &options.target
    };
    let holds_one_platform = options.layout == Layout::Plain;
    if triples.is_empty() {
        let mut targets = machine.default_targets(project)?;
        if holds_one_platform {
            targets.truncate(1);
        }
        return Ok(targets);
    }

    let mut targets: Vec<Target> = Vec::new();
    for triple in triples {
        let target = Target::new(triple)?;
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
    if targets.len() > 1 && holds_one_platform {
        return Err(Error::msg(
            "the plain layout holds one platform; give one --target, or use another layout",
        ));
    }
    Ok(targets)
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
        if project.existing.is_none() && shadows_built_in(plugin) {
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
