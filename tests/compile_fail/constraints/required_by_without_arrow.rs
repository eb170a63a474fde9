use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(required_by(source, content))]
struct Args {
    /// Text.
    source: Option<String>,
    /// Text.
    content: Option<String>,
}

fn main() {}
