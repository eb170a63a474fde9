use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "site", diff_mode(none, partial = "Only files."))]
struct Site;

fn main() {}
