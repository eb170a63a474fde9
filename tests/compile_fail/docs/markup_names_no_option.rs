use ansible_module_core::prelude::*;

/// Writes O(contnet) to a file.
#[derive(ModuleArgs)]
#[module(name = "app")]
struct Args {
    /// Text.
    source: Option<String>,
    /// Text.
    content: Option<String>,
}

fn main() {}
