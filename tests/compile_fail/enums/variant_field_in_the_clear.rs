use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Guarded {
        /// Password.
        password: String,
    },
}

fn main() {}
