use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Site {
    /// Text.
    #[arg(documented_keys = Keys)]
    settings: Dict,
}

#[derive(ModuleArgs)]
struct Keys {
    /// Text.
    password: Secret<String>,
}

fn main() {}
