use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = 1)]
    count: Option<u8>,
}

fn main() {}
