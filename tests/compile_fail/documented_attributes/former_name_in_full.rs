use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "site", former_name = "acme.web.old_site")]
struct Site;

fn main() {}
