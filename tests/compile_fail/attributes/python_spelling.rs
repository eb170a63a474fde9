use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(choices = ["a", "b"])]
    kind: String,
}

fn main() {}
