use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    letters: Vec<char>,
}

fn main() {}
