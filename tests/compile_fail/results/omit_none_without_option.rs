use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    /// Text.
    #[output(omit_none)]
    label: String,
}

fn main() {}
