use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Present,
    Absent,
}

#[derive(ModuleArgs)]
#[module(required_if(state = "presnt", source))]
struct Args {
    /// Text.
    state: State,
    /// Text.
    source: Option<String>,
}

fn main() {}
