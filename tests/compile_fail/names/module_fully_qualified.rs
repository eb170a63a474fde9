use ansible_module_core::prelude::*;

/// A module.
#[derive(ModuleArgs)]
#[module(name = "larkspur.web.app")]
struct Args {
}

fn main() {}
