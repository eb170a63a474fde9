//! `cargo ansible`: create, build, run and port Ansible collections that are written in Rust.

mod cli;
mod commands;
mod compile;
mod description;
mod examples;
mod layout;
mod output;
mod port;
mod project;
mod target;
mod terminal;
mod yaml;

use std::process::ExitCode;

use clap::Parser;
use cli::{Cargo, Command};

fn main() -> ExitCode {
    // Cargo passes the subcommand's name; a direct call need not.
    let mut words = Vec::from_iter(std::env::args_os());
    if words.get(1).is_none_or(|word| word != "ansible") {
        words.insert(1, "ansible".into());
    }
    let Cargo::Ansible(command) = Cargo::parse_from(words);
    let succeeded = |()| ExitCode::SUCCESS;
    let outcome = match command {
        Command::New(options) => commands::new::new(&options).map(succeeded),
        Command::Build(options) => commands::build::build(&options).map(succeeded),
        Command::Run(options) => commands::run::run(&options),
        Command::Doc(options) => commands::doc::doc(&options).map(succeeded),
        Command::Port(options) => commands::port::port(&options).map(succeeded),
        Command::Completions { shell } => commands::completions::completions(shell).map(succeeded),
    };
    outcome.unwrap_or_else(|error| {
        terminal::error(error);
        ExitCode::from(cli::EXIT_ERROR)
    })
}
