use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
enum Place<T> {
    /// Terminal.
    Terminal(T),
}

fn main() {}
