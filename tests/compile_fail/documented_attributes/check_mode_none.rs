use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "site", check_mode(none))]
struct Site;

fn main() {}
