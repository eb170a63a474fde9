use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Service {
    /// Name.
    name: String,
}

#[derive(ModuleArgs)]
enum Place {
    /// Terminal.
    Terminal(u8),
    #[arg(flatten)]
    Service(Service),
}

fn main() {}
