use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = 1.10)]
    version: String,
}

fn main() {}
