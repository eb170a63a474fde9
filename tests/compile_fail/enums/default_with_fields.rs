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
    #[arg(default = State::Shown { text: String::new() })]
    state: State,
}

fn main() {}
