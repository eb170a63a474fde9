//! Running one module: from the arguments that Ansible wrote to exactly one result.

use std::fs::File;
use std::io::IsTerminal;
use std::path::Path;

use super::arguments;
use super::command_line::RunOptions;
use super::registry::Registry;
use super::twin::{self, Request};
use crate::plugin::RunModule;
use crate::sys::stdio::Diverted;
use crate::task::report::Report;
use crate::task::run::Surroundings;
use crate::task::settings::Settings;
use crate::task::{Context, panic};
use crate::validate::process_environment;
use crate::{Dict, Error, ErrorContext, Result};

/// Gives the result, or `None` if a person has started the executable with no arguments at all.
pub fn run(
    registry: &Registry,
    program: &Path,
    options: &RunOptions,
    streams: &mut Diverted,
) -> Result<Option<Dict>> {
    let Some(arguments) = read_arguments(options.source.as_deref(), &streams.input)? else {
        return Ok(None);
    };
    let request = Request::of(&arguments);
    if let Request::Inspect(paths) = &request {
        return Ok(Some(twin::inspection(paths)));
    }
    let (mut settings, params) = Settings::split(arguments)?;
    request.adjust(&mut settings);
    settings.has_own_process = true;
    settings.read_sandbox_variable()?;
    if let Some(collection) = registry.package.collection {
        settings.collection = Some(collection.to_owned());
    }
    if let Some(directory) = &options.directory {
        enter(directory)?;
    }
    let module = choose_module(registry, program, options, &settings)?;

    panic::install_hook();
    let mut ctx = Context::new(settings);
    ctx.trace.listen_to_process();
    let surroundings = Surroundings {
        env: &process_environment,
        system_log: true,
    };
    let mut outcome = module(&mut ctx, params, &surroundings);
    let note = request.note(&mut ctx, &mut outcome);

    let report = Report::new(ctx);
    let stray = streams.take_stray(report.stray_needed());
    let mut result = report.finish(outcome, stray);
    result.insert_some(twin::NOTE_KEY, note);
    Ok(Some(result))
}

fn read_arguments(source: Option<&Path>, stdin: &File) -> Result<Option<Dict>> {
    match source {
        Some(path) if path != Path::new("-") => read_file(path)
            .map(Some)
            .with_context(|| format!("cannot read the arguments from {}", path.display())),
        Some(_) => read_stdin(stdin, true).context("cannot read the arguments from stdin"),
        None if stdin.is_terminal() => Ok(None),
        None => read_stdin(stdin, false).context("cannot read the arguments from stdin"),
    }
}

fn read_file(path: &Path) -> Result<Dict> {
    let bytes = arguments::read(&File::open(path)?)?;
    arguments::parse(&bytes)
}

fn read_stdin(stdin: &File, was_named: bool) -> Result<Option<Dict>> {
    let bytes = arguments::read(stdin)?;
    if bytes.is_empty() && !was_named {
        return Ok(None);
    }
    arguments::parse(&bytes).map(Some)
}

/// A user that Ansible has become may be barred from the connection's directory.
fn enter(directory: &Path) -> Result<()> {
    if std::env::set_current_dir(directory).is_ok() {
        return Ok(());
    }
    let home = std::env::var_os("HOME").unwrap_or_default();
    if std::env::set_current_dir(home).is_err() {
        std::env::set_current_dir("/")?;
    }
    Ok(())
}

fn choose_module(
    registry: &Registry,
    program: &Path,
    options: &RunOptions,
    settings: &Settings,
) -> Result<RunModule> {
    let chosen = match &options.module {
        Some(name) => registry.module(name),
        None => implied_module(registry, program, settings),
    };
    if let Some(module) = chosen {
        return Ok(module);
    }
    let names = registry.module_names().join(", ");
    let message = match options.module.as_ref().or(settings.module_name.as_ref()) {
        Some(name) => format!("this executable has no module {name}; it holds: {names}"),
        None => format!("name the module to run with --module; this executable holds: {names}"),
    };
    Err(Error::msg(message))
}

/// Without `--module`: the one that the task names, the one that the file is named after, or the only one.
fn implied_module(registry: &Registry, program: &Path, settings: &Settings) -> Option<RunModule> {
    if let Some(name) = &settings.module_name
        && let Some(module) = registry.module(name)
    {
        return Some(module);
    }
    let file_name = program.file_name().unwrap_or_default().to_string_lossy();
    if let Some(module) = registry.module(file_name.trim_start_matches("AnsiballZ_")) {
        return Some(module);
    }
    match registry.module_names()[..] {
        [only] => registry.module(only),
        _ => None,
    }
}
