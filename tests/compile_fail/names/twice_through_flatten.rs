use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Shared {
    /// Text.
    url: Option<String>,
}

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(alias = "url")]
    address: String,
    #[arg(flatten)]
    shared: Shared,
}

fn main() {}
