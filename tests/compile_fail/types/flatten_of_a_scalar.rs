use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    #[arg(flatten)]
    name: String,
}

fn main() {}
