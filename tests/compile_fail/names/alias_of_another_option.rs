use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    name: String,
    /// Text.
    #[arg(alias = "name")]
    package: String,
}

fn main() {}
