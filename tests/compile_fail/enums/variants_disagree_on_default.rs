use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    Shown {
        /// Width.
        #[arg(default = 80)]
        width: u8,
    },
    Scrolled {
        #[arg(default = 40)]
        width: u8,
    },
}

fn main() {}
