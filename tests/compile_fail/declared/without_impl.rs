use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

/// A team.
#[derive(ModuleArgs, Properties)]
#[resource(one = "team")]
struct Team {
    /// Note.
    note: Option<String>,
}

fn main() {}
