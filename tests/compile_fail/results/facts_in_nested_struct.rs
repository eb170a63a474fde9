use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
#[output(nested)]
struct Output {
    /// Text.
    #[output(facts)]
    facts: Dict,
}

fn main() {}
