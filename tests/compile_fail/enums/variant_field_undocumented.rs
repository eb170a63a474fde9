use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Shown { text: String },
}

fn main() {}
