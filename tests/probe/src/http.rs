//! Modules that exercise HTTP from a static executable.

use ansible_module_core::http::{Client, UrlOptions};
use ansible_module_core::prelude::*;

#[derive(Choices)]
enum Verb {
    Get,
    Post,
    Query,
}

/// Make one request.
#[derive(ModuleArgs)]
#[module(name = "fetch", check_mode)]
pub struct Fetch {
    /// Address.
    url: String,
    /// What to send.
    #[arg(default = Verb::Get)]
    verb: Verb,
    /// Sent in two headers.
    token: Option<Secret<String>>,
    #[arg(flatten)]
    connection: UrlOptions,
}

#[derive(ModuleOutput)]
pub struct Fetched {
    /// The body.
    body: Option<String>,
}

impl Module for Fetch {
    type Output = Fetched;

    fn run(self, ctx: &mut Context) -> Result<Fetched> {
        let mut client = Client::new(&self.connection)?;
        if let Some(token) = &self.token {
            client = client
                .bearer(token.expose())
                .header("X-Api-Key", token.expose());
        }
        let response = match self.verb {
            Verb::Get => Some(client.get(&self.url).send()?),
            Verb::Query => Some(client.post(&self.url).body("query").read_only().send()?),
            Verb::Post => ctx
                .change("post", |permit| {
                    client.post(&self.url).body("write").send(permit)
                })?
                .applied(),
        };
        Ok(Fetched {
            body: response.map(|response| response.text().into()),
        })
    }
}
