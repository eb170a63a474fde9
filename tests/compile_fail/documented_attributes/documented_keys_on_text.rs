use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Site {
    /// Text.
    #[arg(documented_keys = Keys)]
    settings: String,
}

#[derive(ModuleArgs)]
struct Keys;

fn main() {}
