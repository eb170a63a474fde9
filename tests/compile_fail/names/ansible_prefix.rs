use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    _ansible_debug: bool,
}

fn main() {}
