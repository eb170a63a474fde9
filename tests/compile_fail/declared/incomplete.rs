use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

/// Manage a team.
#[derive(ModuleArgs, Properties)]
#[resource(renames)]
#[module(read_only)]
struct Team {
    /// Note.
    note: Option<String>,
}

/// A team.
#[derive(ModuleArgs, Properties)]
#[resource(info = "rule-info")]
struct Rule {
    /// Note.
    note: Option<String>,
}

fn main() {}
