use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(defualt = 1)]
    count: u8,
}

fn main() {}
