use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    kind: String,
    /// Text.
    #[arg(rename = "kind")]
    sort: String,
}

fn main() {}
