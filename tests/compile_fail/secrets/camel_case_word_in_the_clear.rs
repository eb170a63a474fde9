#![deny(deprecated)]

use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(rename = "secretKey")]
    key: String,
}

fn main() {}
