use ansible_module_core::prelude::*;

#[deny(deprecated)]
mod warned {
    use super::*;

    #[derive(ModuleArgs)]
    #[module(required_one_of(source, upgrade))]
    struct Args {
        /// Text.
        source: Option<String>,
        /// Text.
        #[arg(default = false)]
        upgrade: bool,
    }
}

fn main() {}
