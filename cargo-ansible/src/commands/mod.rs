//! One module for each subcommand.

mod build;
mod compare;
mod completions;
mod doc;
mod init;
mod new;
mod port;
mod run;

use std::process::ExitCode;

use ansible_module_core::Result;

use crate::cli::Command;

pub fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::New(options) => new::new(&options)?,
        Command::Init(options) => init::init(&options)?,
        Command::Compare(options) => return compare::compare(&options),
        Command::Build(options) => build::build(&options)?,
        Command::Run(options) => return run::run(&options),
        Command::Doc(options) => doc::doc(&options)?,
        Command::Port(options) => port::port(&options)?,
        Command::Completions { shell } => completions::completions(shell)?,
    }
    Ok(ExitCode::SUCCESS)
}
