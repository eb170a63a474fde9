use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(required_by(src => content))]
struct Args {
    /// Text.
    #[arg(alias = "src")]
    source: Option<String>,
    /// Text.
    content: Option<String>,
}

fn main() {}
