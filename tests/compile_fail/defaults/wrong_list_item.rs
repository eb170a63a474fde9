use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = [80, "443"])]
    ports: Vec<u16>,
}

fn main() {}
