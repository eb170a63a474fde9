use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = 1, default = 2)]
    count: u8,
}

fn main() {}
