use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args(String);

fn main() {}
