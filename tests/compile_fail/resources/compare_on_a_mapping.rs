use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Extra.
    #[property(compare = str::eq_ignore_ascii_case)]
    extra: Option<Dict>,
}

fn main() {}
