use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = 70000)]
    port: u16,
}

fn main() {}
