use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Shared {
    /// Used with O(sorce).
    url: String,
}

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app")]
struct Args {
    /// Text.
    source: Option<String>,
    #[arg(flatten)]
    shared: Shared,
}

fn main() {}
