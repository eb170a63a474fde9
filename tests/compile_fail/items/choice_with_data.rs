use ansible_module_core::prelude::*;

#[derive(Choices)]
enum Level {
    Custom(u8),
}

fn main() {}
