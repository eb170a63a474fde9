//! The executable: its command line, and the way from Ansible's arguments to exactly one result.

pub mod arguments;
pub mod describe;
mod examples;
pub mod panic;
pub mod registry;
pub mod report;
pub mod scratch;
pub mod settings;
mod syslog;
pub mod task;

use std::ffi::OsString;
use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::sys::stdio::Diverted;
use crate::validate::process_environment;
use crate::{Context, Dict, Error, ErrorContext, Result};
use registry::{Registry, RunModule};
use report::Report;
use settings::Settings;
use task::Surroundings;

pub fn main(registry: &Registry) -> ExitCode {
    let words = Vec::from_iter(std::env::args_os());
    let program = Path::new(words.first().map_or("".as_ref(), OsString::as_os_str));
    let flag = words.get(1).map(|word| word.to_str().unwrap_or_default());
    let outcome = Diverted::new()
        .context("cannot set up the standard streams")
        .and_then(|mut streams| match (flag, registry.serve) {
            (Some("--help" | "-h"), _) => print(&mut streams, &describe::usage(registry, program)),
            (Some("--describe"), _) => {
                print(&mut streams, &describe::description(registry).to_string())
            }
            (Some("--check-examples"), _) => {
                let request = arguments::parse(&arguments::read(&streams.input)?)?;
                print(
                    &mut streams,
                    &examples::check(registry, &request["tasks"]).to_string(),
                )
            }
            (Some("--serve"), Some(serve)) => serve(registry, streams).map(|()| ExitCode::SUCCESS),
            _ => run(
                registry,
                program,
                words.get(1..).unwrap_or_default(),
                streams,
            ),
        });
    outcome.unwrap_or_else(|error| {
        println!("{}", failure(error));
        ExitCode::FAILURE
    })
}

fn print(streams: &mut Diverted, text: &str) -> Result<ExitCode> {
    streams.output.write_all(format!("{text}\n").as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn failure(error: Error) -> Dict {
    Report::new(Context::new(Settings::default())).finish(Err(error), Default::default())
}

#[derive(Default)]
struct CommandLine<'a> {
    module: Option<&'a str>,
    /// The launcher starts the executable from inside its cache, and says where the task should run.
    directory: Option<&'a Path>,
    source: Option<&'a Path>,
}

impl<'a> CommandLine<'a> {
    fn parse(mut words: &'a [OsString]) -> Result<Self> {
        let mut line = Self::default();
        loop {
            match words {
                [] => return Ok(line),
                [source] => {
                    return Ok(Self {
                        source: Some(Path::new(source)),
                        ..line
                    });
                }
                [flag, name, ..] if flag == "--module" => line.module = name.to_str(),
                [flag, directory, ..] if flag == "--chdir" => {
                    line.directory = Some(Path::new(directory))
                }
                _ => {
                    return Err(Error::msg(
                        "expected one file of JSON arguments; see --help",
                    ));
                }
            }
            words = &words[2..];
        }
    }

    /// Gives nothing when a person has started the executable with no arguments at all.
    fn read_arguments(&self, stdin: &File) -> Result<Option<Dict>> {
        let file = self.source.filter(|source| *source != Path::new("-"));
        let read = || {
            let bytes = match file {
                Some(path) => arguments::read(&File::open(path)?)?,
                None if self.source.is_none() && stdin.is_terminal() => Vec::new(),
                None => arguments::read(stdin)?,
            };
            (self.source.is_some() || !bytes.is_empty())
                .then(|| arguments::parse(&bytes))
                .transpose()
        };
        read().with_context(|| {
            format!(
                "cannot read the arguments from {}",
                file.unwrap_or("stdin".as_ref()).display()
            )
        })
    }
}

fn run(
    registry: &Registry,
    program: &Path,
    words: &[OsString],
    mut streams: Diverted,
) -> Result<ExitCode> {
    let result = match prepare(registry, program, words, &streams.input) {
        Ok(None) => {
            return print(&mut streams, &describe::usage(registry, program))
                .map(|_| ExitCode::from(2));
        }
        Ok(Some((module, settings, params))) => {
            panic::install_hook();
            let mut ctx = Context::new(settings);
            let watch = crate::sys::sudden_exit::Watch::start(&streams.output);
            let outcome = module(
                &mut ctx,
                params,
                &Surroundings {
                    env: &process_environment,
                    system_log: true,
                },
            );
            drop(watch);
            let report = Report::new(ctx);
            let stray = streams.take_stray(report.stray_needed());
            report.finish(outcome, stray)
        }
        Err(error) => failure(error),
    };
    print(&mut streams, &result.to_string())?;
    Ok(if result["failed"] == true.into() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn prepare(
    registry: &Registry,
    program: &Path,
    words: &[OsString],
    stdin: &File,
) -> Result<Option<(RunModule, Settings, Dict)>> {
    let line = CommandLine::parse(words)?;
    let Some(arguments) = line.read_arguments(stdin)? else {
        return Ok(None);
    };
    let (mut settings, params) = Settings::split(arguments)?;
    settings.collection = registry
        .package
        .collection
        .map(Into::into)
        .or(settings.collection);
    // A user that Ansible has become may be barred from the connection's directory.
    if line
        .directory
        .is_some_and(|directory| std::env::set_current_dir(directory).is_err())
    {
        std::env::set_current_dir(std::env::var_os("HOME").unwrap_or_default())
            .or_else(|_| std::env::set_current_dir("/"))?;
    }
    let file_name = program
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    let modules = registry.modules();
    let named = |name: &str| {
        modules
            .iter()
            .find(|(short, _)| name.rsplit('.').next() == Some(short))
    };
    let module = match line.module {
        Some(name) => named(name),
        None => (settings.module_name.as_deref().and_then(named))
            .or_else(|| named(file_name.trim_start_matches("AnsiballZ_")))
            .or_else(|| modules.first().filter(|_| modules.len() == 1)),
    };
    let &(_, module) = module.with_context(|| {
        let names = Vec::from_iter(modules.iter().map(|(name, _)| *name)).join(", ");
        match line.module.or(settings.module_name.as_deref()) {
            Some(name) => format!("this executable has no module {name}; it holds: {names}"),
            None => format!("name the module to run with --module; this executable holds: {names}"),
        }
    })?;
    Ok(Some((module, settings, params)))
}
