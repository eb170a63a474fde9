//! The module `greeting`.

use std::path::PathBuf;

use ansible_module_core::files::{File, FileOptions};
use ansible_module_core::prelude::*;

/// Keep a greeting in a file.
///
/// The file is written only if it does not greet `name` already.
#[derive(ModuleArgs)]
#[module(name = "greeting", check_mode, sandbox, examples = include_str!("greeting.yml"))]
pub struct Greeting {
    /// File to write.
    path: PathBuf,
    /// Whom to greet.
    #[arg(default = "world")]
    name: String,
    // Adds `mode`, `owner` and Ansible's other common file options.
    #[arg(flatten)]
    file: FileOptions,
}

#[derive(ModuleOutput)]
pub struct Output {
    /// The greeting that the file holds.
    greeting: String,
}

impl Module for Greeting {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        let greeting = format!("Hello, {}!", self.name);
        File::new(&self.path)
            .content(format!("{greeting}\n"))
            .options(&self.file)
            .ensure(ctx)?;
        Ok(Output { greeting })
    }
}

#[cfg(test)]
mod tests {
    use ansible_module_core::testing::{Task, json};

    use super::Greeting;

    #[test]
    fn writes_the_greeting_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("greeting.txt");

        let result = Task::<Greeting>::new(json!({"path": path, "name": "Rust"}))
            .watch_dir(folder.path())
            .assert_idempotent();

        assert!(result.changed());
        assert_eq!(std::fs::read_to_string(path).unwrap(), "Hello, Rust!\n");
    }
}
