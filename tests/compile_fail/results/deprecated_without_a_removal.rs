use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct Output {
    /// Number of racks.
    #[output(deprecated(collection = "acme.rooms"))]
    racks: u8,
}

fn main() {}
