use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Shown {
        /// Width.
        width: u8,
    },
    Scrolled {
        width: String,
    },
}

fn main() {}
