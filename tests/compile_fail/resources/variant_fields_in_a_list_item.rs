use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(Choices)]
enum Action {
    Redirect {
        /// Where to.
        url: String,
    },
}

#[derive(ModuleArgs)]
struct Rule {
    /// What to do.
    action: Action,
}

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Rules.
    rules: Option<Vec<Rule>>,
}

fn main() {}
