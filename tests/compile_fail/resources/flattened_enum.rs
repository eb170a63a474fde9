use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs)]
enum Place {
    /// Terminal.
    Terminal(u8),
}

#[derive(ModuleArgs, Properties)]
struct Account {
    #[arg(flatten)]
    place: Option<Place>,
}

fn main() {}
