use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(required_if(force = "yes", source))]
struct Args {
    /// Text.
    force: bool,
    /// Text.
    source: Option<String>,
}

fn main() {}
