use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

/// A team.
#[derive(ModuleArgs, Properties)]
struct Team {
    /// Ports.
    #[property(item_key = numbr)]
    ports: Option<Vec<Port>>,
    /// Routes.
    #[property(item_key = number)]
    routes: Option<Vec<Port>>,
    /// Tags.
    #[property(item_key = name)]
    tags: Option<Vec<String>>,
}

#[derive(ModuleArgs)]
struct Port {
    /// Number.
    number: Option<u16>,
}

fn main() {}
