use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    /// Needs O(sorce).
    Present,
}

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app")]
struct Args {
    /// Text.
    source: Option<String>,
    /// Text.
    state: State,
}

fn main() {}
