use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "site", deprecated(version = "2.0.0"))]
struct Site;

fn main() {}
