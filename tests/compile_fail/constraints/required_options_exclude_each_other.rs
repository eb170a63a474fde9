use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(mutually_exclusive(source, content))]
struct Args {
    /// Text.
    source: String,
    /// Text.
    content: String,
}

fn main() {}
