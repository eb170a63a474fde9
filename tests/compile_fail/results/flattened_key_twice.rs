use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    /// Text.
    ready: bool,
    #[output(flatten)]
    inner: Inner,
}

#[derive(ModuleOutput)]
struct Inner {
    /// Text.
    ready: bool,
}

fn main() {}
