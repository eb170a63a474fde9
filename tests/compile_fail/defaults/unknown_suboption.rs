use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Shared {
    /// Text.
    url: Option<String>,
}

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = {"ulr": "x"})]
    server: Shared,
}

fn main() {}
