//! `cargo ansible completions`: prints a shell's completion script.

use ansible_module_core::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::cli::Cargo;
use crate::terminal;

/// Each shell has its own way to add to Cargo's completions without replacing them.
pub fn completions(shell: Shell) -> Result<()> {
    let cargo = Cargo::command();
    let own = cargo
        .find_subcommand("ansible")
        .cloned()
        .unwrap_or_default();
    let script = match shell {
        Shell::Bash => {
            // clap's script for Bash does not work for a name with a hyphen.
            let script = generate(shell, own.name("cargo_ansible"), "cargo_ansible");
            let script = script.replace(" cargo_ansible\n", " cargo-ansible\n");
            script + include_str!("completions.bash")
        }
        Shell::Fish => generate(shell, cargo, "cargo"),
        _ => generate(shell, own.name("cargo-ansible"), "cargo-ansible"),
    };
    terminal::print(&script)
}

fn generate(shell: Shell, mut command: Command, program: &str) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, program, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
