use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(default = true)]
    wait: std::time::Duration,
}

fn main() {}
