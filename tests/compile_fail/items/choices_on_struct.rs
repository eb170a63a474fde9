use ansible_module_core::prelude::*;

#[derive(Choices)]
struct Level;

fn main() {}
