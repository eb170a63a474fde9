use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    name: String,
}

fn main() {}
