use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args<T> {
    /// Text.
    value: T,
}

fn main() {}
