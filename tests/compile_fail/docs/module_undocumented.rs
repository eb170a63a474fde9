use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(name = "app")]
struct Args {
}

fn main() {}
