use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Shown {
        /// Text.
        text: String,
    },
    Hidden,
}

#[derive(ModuleArgs)]
struct Args {
    /// State.
    state: State,
    /// Text.
    text: Option<String>,
}

fn main() {}
