use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    /// Text.
    #[output(facts)]
    facts: String,
}

fn main() {}
