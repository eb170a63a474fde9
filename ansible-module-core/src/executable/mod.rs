//! The executable: it runs a module, describes itself, or serves the controller.

pub mod arguments;
mod command_line;
pub mod describe;
mod examples;
mod main_macro;
pub mod registry;
mod run_module;
#[cfg(feature = "controller")]
mod serve;
mod twin;

use std::io::Write;
use std::process::ExitCode;

use crate::sys::stdio::Diverted;
use crate::sys::sudden_exit::{Watch, forbid_core_files};
use crate::task::Context;
use crate::task::report::Report;
use crate::task::settings::Settings;
use crate::{Dict, Error, Result, Value};
use command_line::{CommandLine, Purpose};
use registry::Registry;

/// The exit code for a person who has started the executable with no arguments.
const EXIT_USAGE: u8 = 2;

/// The body of the `main` that `main!` defines.
pub fn main(registry: &Registry) -> ExitCode {
    forbid_core_files();
    let mut streams = match Diverted::new() {
        Ok(streams) => streams,
        Err(error) => {
            let error = Error::from(error).context("cannot set up the standard streams");
            println!("{}", failed_result(error));
            return ExitCode::FAILURE;
        }
    };
    match dispatch(registry, &mut streams) {
        Ok(code) => code,
        Err(error) => {
            // If even this cannot be printed, the exit code is all that is left.
            let _ = print(&mut streams, failed_result(error));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(registry: &Registry, streams: &mut Diverted) -> Result<ExitCode> {
    let line = CommandLine::parse(std::env::args_os())?;
    match &line.purpose {
        Purpose::Help => print(streams, describe::usage(registry, &line.program))?,
        Purpose::Describe => print(streams, describe::description(registry))?,
        Purpose::CheckExamples => {
            let request = arguments::parse(&arguments::read(&streams.input)?)?;
            print(streams, examples::check(registry, request["tasks"].items()))?;
        }
        Purpose::Serve => match registry.serve {
            Some(serve) => serve(registry, streams)?,
            None => {
                return Err(Error::msg(
                    "the executable has no plugins for the controller",
                ));
            }
        },
        Purpose::RunModule(options) => {
            // Reading the arguments and writing out the result can use up the memory too.
            let watch = Watch::start(&streams.output);
            let Some(result) = run_module::run(registry, &line.program, options, streams)? else {
                print(streams, describe::usage(registry, &line.program))?;
                return Ok(ExitCode::from(EXIT_USAGE));
            };
            print(streams, &result)?;
            drop(watch);
            if result["failed"] == Value::Bool(true) {
                return Ok(ExitCode::FAILURE);
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes a line to the real stdout.
fn print(streams: &mut Diverted, text: impl std::fmt::Display) -> Result<()> {
    streams.output.write_all(format!("{text}\n").as_bytes())?;
    Ok(())
}

/// The result for an error outside any task.
fn failed_result(error: Error) -> Dict {
    let ctx = Context::new(Settings::default());
    Report::new(ctx).finish(Err(error), Default::default())
}
