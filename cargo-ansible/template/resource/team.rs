//! The modules `team`, `teams` and `team_info`. Put in your own server's objects and endpoints.

use std::collections::BTreeSet;

use ansible_module_core::declared::Declared;
use ansible_module_core::http::{Method, Rest};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

use crate::api::Api;

/// A team.
#[derive(ModuleArgs, Properties)]
#[resource(one = "team", many = "teams", info = "team_info")]
#[module(sandbox, examples = include_str!("team.yml"))]
pub struct Team {
    /// What it is for.
    description: Option<String>,
    /// Its members.
    members: Option<BTreeSet<String>>,
    /// The id that the server gave it.
    #[property(computed)]
    id: Option<u64>,
}

impl Declared for Team {
    type Api = Api;
    type Resource = Rest<Self>;

    fn open(api: &Api, _: &mut Context) -> Result<Rest<Self>> {
        Ok(Rest::new(api.client()?, "team")
            .list("teams")
            .read("teams/{name}")
            .create(Method::POST, "teams")
            // Write `replace` if the server erases what an update leaves out.
            .merge(Method::PATCH, "teams/{name}")
            .may_purge(|name: &String, _| name != "owners"))
    }
}

#[cfg(test)]
mod tests {
    use ansible_module_core::declared::One;
    use ansible_module_core::testing::{Task, json};

    use super::Team;

    #[test]
    fn a_dry_run_predicts_a_new_member() {
        let mut server = mockito::Server::new();
        let stored = r#"{"id": 1, "name": "web", "members": ["ann"]}"#;
        server.mock("GET", "/teams/web").with_body(stored).create();

        let options = json!({"name": "web", "members": ["bob"], "append": true});
        let result = Task::<One<Team>>::new(options)
            .env("API_URL", &server.url())
            .env("API_TOKEN", "test-token")
            .check();

        assert!(result.changed());
        assert_eq!(result["members"], json!(["ann", "bob"]));
    }
}
