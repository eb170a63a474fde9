use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = "30")]
    timeout: u32,
}

fn main() {}
