use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(no_log = false)]
    token: Secret<String>,
}

fn main() {}
