use ansible_module_core::prelude::*;

#[derive(Choices)]
enum Level {
    One = 1,
    Many,
}

fn main() {}
