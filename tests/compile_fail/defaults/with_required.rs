use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(required, default = 1)]
    count: u8,
}

fn main() {}
