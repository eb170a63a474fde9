use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
enum Place {
    /// Terminal.
    #[arg(default = 1)]
    Terminal(u8),
    /// Service.
    Service(String),
}

fn main() {}
