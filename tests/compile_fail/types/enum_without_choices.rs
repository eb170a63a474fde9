use ansible_module_core::prelude::*;

enum State {
    Present,
}

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    state: State,
}

fn main() {}
