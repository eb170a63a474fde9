use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

/// A team.
#[derive(ModuleArgs, Properties)]
struct Team {
    /// Id.
    #[property(computed, required_to_create)]
    id: Option<u32>,
    /// Owner.
    #[property(link = "ID")]
    owner: Option<String>,
    /// Parent.
    #[property(refers_to = Team)]
    parent: Option<String>,
}

fn main() {}
