use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(required_together(source, content, source))]
struct Args {
    /// Text.
    source: Option<String>,
    /// Text.
    content: Option<String>,
}

fn main() {}
