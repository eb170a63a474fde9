//! The options that reach the server. Every module has them.

use ansible_module_core::http::{Client, UrlOptions};
use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
pub struct Api {
    /// Address of the API.
    #[arg(env = "API_URL")]
    url: String,
    /// Token for the API.
    #[arg(env = "API_TOKEN")]
    token: Secret<String>,
    // Adds `validate_certs`, `timeout` and Ansible's other options for HTTP.
    #[arg(flatten)]
    http: UrlOptions,
}

impl Api {
    pub fn client(&self) -> Result<Client> {
        let client = Client::new(&self.http)?.base_url(&self.url);
        Ok(client.bearer(self.token.expose()))
    }
}
