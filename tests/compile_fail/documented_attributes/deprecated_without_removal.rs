use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "site", deprecated(why = "It is slow."))]
struct Site;

fn main() {}
