use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Shared {
    /// Text.
    url: Option<String>,
}

#[derive(ModuleArgs)]
struct Args {
    #[arg(flatten)]
    shared: Option<Shared>,
}

fn main() {}
