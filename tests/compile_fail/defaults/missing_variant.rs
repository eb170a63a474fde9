use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Present,
    Absent,
}

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = State::Presnt)]
    state: State,
}

fn main() {}
