use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(rename = "clientSecret")]
    client: String,
}

fn main() {}
