use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = "all")]
    kinds: Vec<String>,
}

fn main() {}
