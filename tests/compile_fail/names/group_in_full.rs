use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "user", group = "acme.web.vault", group = "all")]
struct User;

fn main() {}
