use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(deprecated(version = "2.0.0", date = "2030-01-31"))]
    old: Option<u8>,
}

fn main() {}
