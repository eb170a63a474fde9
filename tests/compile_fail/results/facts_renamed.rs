use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    /// Text.
    #[output(facts, rename = "more")]
    facts: Dict,
}

fn main() {}
