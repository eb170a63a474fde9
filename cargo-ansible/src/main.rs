//! `cargo ansible`: create, build, run and port Ansible collections that are written in Rust.
//!
//! Each module uses only those before it: `terminal`, `yaml`, `project`, `cargo`, `describe`,
//! `tree`, `layout`, `port`, `cli`, `commands`.

mod cargo;
mod cli;
mod commands;
mod describe;
mod layout;
mod port;
mod project;
mod terminal;
mod tree;
mod yaml;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // Cargo passes the subcommand's name; a direct call need not.
    let mut words: Vec<OsString> = std::env::args_os().collect();
    if words.get(1).is_none_or(|word| word != "ansible") {
        words.insert(1, "ansible".into());
    }
    let cli::Cargo::Ansible(command) = cli::Cargo::parse_from(words);

    match commands::execute(command) {
        Ok(code) => code,
        Err(error) => {
            terminal::error(error);
            ExitCode::from(cli::EXIT_ERROR)
        }
    }
}
