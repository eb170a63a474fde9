use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    /// Text.
    results: Vec<u8>,
}

fn main() {}
