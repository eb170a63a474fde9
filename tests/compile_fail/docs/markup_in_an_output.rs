use ansible_module_core::prelude::*;

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app")]
struct Args {
    /// Text.
    source: String,
}

#[derive(ModuleOutput)]
struct Output {
    /// The same as O(sorce).
    copy: String,
}

impl Module for Args {
    type Output = Output;

    fn run(self, _: &mut Context) -> Result<Output> {
        Ok(Output { copy: self.source })
    }
}

ansible_module_core::main!(modules: [Args]);
