use ansible_module_core::declared::Declared;
use ansible_module_core::http::Rest;
use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

/// A team.
#[derive(ModuleArgs, Properties)]
#[resource(one = "team")]
struct Team {
    /// Parent.
    #[property(refers_to = Team)]
    parent: Option<u32>,
    /// Id.
    #[property(computed)]
    id: Option<u32>,
}

#[derive(ModuleArgs)]
struct Api;

impl Declared for Team {
    type Api = Api;
    type Resource = Rest<Self>;

    fn open(_: &Api, _: &mut Context) -> Result<Self::Resource> {
        unimplemented!()
    }
}

fn main() {}
