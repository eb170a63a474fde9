use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

/// A team.
#[derive(ModuleArgs, Properties)]
#[resource(info = "team-info", rename_all = "camelCase")]
#[property(rename_all = "camelcase")]
struct Team {
    /// Note.
    note: Option<String>,
}

fn main() {}
