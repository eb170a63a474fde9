use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(deprecated(date = "31.01.2030"))]
    old: Option<u8>,
}

fn main() {}
