use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Present,
    Absent,
}

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = "presnt")]
    state: State,
}

fn main() {}
