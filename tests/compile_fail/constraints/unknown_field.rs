use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(mutually_exclusive(source, contnet))]
struct Args {
    /// Text.
    source: Option<String>,
    /// Text.
    content: Option<String>,
}

fn main() {}
