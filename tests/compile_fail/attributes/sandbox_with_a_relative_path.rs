use ansible_module_core::prelude::*;

/// Do it.
#[derive(ModuleArgs)]
#[module(name = "app", check_mode, sandbox(writable = "cache"))]
struct App;

fn main() {}
