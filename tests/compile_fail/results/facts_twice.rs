use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    /// Text.
    #[output(facts)]
    first: Dict,
    /// Text.
    #[output(facts)]
    second: Dict,
}

fn main() {}
