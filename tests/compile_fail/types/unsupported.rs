use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    wait: std::time::Instant,
}

fn main() {}
