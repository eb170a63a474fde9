use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    #[output(flatten)]
    labels: Vec<String>,
}

fn main() {}
