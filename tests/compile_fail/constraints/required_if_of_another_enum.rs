use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Present,
    Absent,
}

#[derive(ModuleArgs)]
#[module(required_if(force = State::Present, source))]
struct Args {
    /// Text.
    force: bool,
    /// Text.
    source: Option<String>,
}

fn main() {}
