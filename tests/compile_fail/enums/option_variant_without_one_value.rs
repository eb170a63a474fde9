use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
enum Place {
    /// Terminal.
    Terminal(u8),
    /// Service.
    Service { name: String },
}

fn main() {}
