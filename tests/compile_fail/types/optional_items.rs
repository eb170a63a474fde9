use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    names: Vec<Option<String>>,
}

fn main() {}
