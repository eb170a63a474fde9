use ansible_module_core::prelude::*;

fn guess() -> Option<bool> {
    None
}

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(fallback = guess)]
    count: u8,
}

fn main() {}
