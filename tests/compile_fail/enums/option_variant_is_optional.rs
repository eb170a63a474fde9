use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
enum Place {
    /// Terminal.
    Terminal(Option<u8>),
    /// Service.
    Service(String),
}

fn main() {}
