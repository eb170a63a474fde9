use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    #[output(flatten, rename = "more")]
    extra: Dict,
}

fn main() {}
