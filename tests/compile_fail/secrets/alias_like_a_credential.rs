use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(alias = "token")]
    auth: String,
}

fn main() {}
