use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    api_key: Option<String>,
}

fn main() {}
