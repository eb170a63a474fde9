use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    size: u64,
}

fn main() {}
