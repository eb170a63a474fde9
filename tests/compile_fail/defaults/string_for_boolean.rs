use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = "no")]
    force: bool,
}

fn main() {}
