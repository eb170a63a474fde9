use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Shared {
    /// Text.
    url: Option<String>,
}

#[derive(ModuleArgs)]
#[module(required_together(source, shared.ulr))]
struct Args {
    /// Text.
    source: Option<String>,
    #[arg(flatten)]
    shared: Shared,
}

fn main() {}
