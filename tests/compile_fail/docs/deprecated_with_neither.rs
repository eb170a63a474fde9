use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(deprecated_alias("old"))]
    new: Option<u8>,
}

fn main() {}
