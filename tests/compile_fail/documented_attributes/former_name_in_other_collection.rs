use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "site", former_name("old", version = "2.0.0", collection = "acme.web"))]
struct Site;

fn main() {}
