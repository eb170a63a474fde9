use ansible_module_core::prelude::*;

/// Greet someone.
#[derive(ModuleArgs)]
#[module(name = "greet", check_mode)]
struct Greet {
    /// Whom.
    name: String,
}

#[derive(ModuleOutput)]
struct Output {
    /// The greeting.
    greeting: String,
}

impl Module for Greet {
    type Output = Output;

    fn run(self, _: &mut Context) -> Result<Output> {
        Ok(Output { greeting: format!("Hello, {}", self.name) })
    }
}

ansible_module_core::main!(modules: [Greet]);
