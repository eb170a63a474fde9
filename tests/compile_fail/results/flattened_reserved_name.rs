use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    #[output(flatten)]
    inner: Inner,
}

#[derive(ModuleOutput)]
#[output(nested)]
struct Inner {
    /// Text.
    changed: bool,
}

fn main() {}
