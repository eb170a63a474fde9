use ansible_module_core::prelude::*;

/// Do it.
#[derive(ModuleArgs)]
#[module(name = "app", sandbox)]
struct App;

fn main() {}
