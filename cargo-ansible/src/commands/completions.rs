use ansible_module_core::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::cli::Cargo;
use crate::terminal;

/// Each shell has its own way to add to Cargo's completions without replacing them.
pub fn completions(shell: Shell) -> Result<()> {
    let generate = |mut command: Command, program: &str| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, program, &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    let own = Cargo::command()
        .find_subcommand("ansible")
        .cloned()
        .unwrap_or_default();
    terminal::print(&match shell {
        // clap's script for Bash does not work for a name with a hyphen.
        Shell::Bash => {
            generate(own.name("cargo_ansible"), "cargo_ansible")
                .replace(" cargo_ansible\n", " cargo-ansible\n")
                + include_str!("completions.bash")
        }
        Shell::Fish => generate(Cargo::command(), "cargo"),
        _ => generate(own.name("cargo-ansible"), "cargo-ansible"),
    })
}
