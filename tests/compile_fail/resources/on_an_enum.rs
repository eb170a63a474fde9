use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
enum Place {
    /// Terminal.
    Terminal(u8),
}

fn main() {}
