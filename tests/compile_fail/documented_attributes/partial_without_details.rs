use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "site", diff_mode(partial))]
struct Site;

fn main() {}
