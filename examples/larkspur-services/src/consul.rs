//! The options that every Consul module connects with.

use ansible_module_core::http::{Client, UrlOptions, path};
use ansible_module_core::prelude::*;

/// The policy that Consul has built in, under whatever name.
const GLOBAL_MANAGEMENT: &str = "00000000-0000-0000-0000-000000000001";

#[derive(ModuleArgs)]
pub struct Consul {
    /// Address of a Consul agent, such as V(http://127.0.0.1:8500).
    url: String,
    /// Token that may manage ACLs.
    #[arg(env = "CONSUL_HTTP_TOKEN")]
    token: Secret<String>,
    #[arg(flatten)]
    http: UrlOptions,
}

impl Consul {
    pub fn client(&self) -> Result<Client> {
        let api = format!("{}/v1", self.url.trim_end_matches('/'));
        let client = Client::new(&self.http)?.base_url(api);
        Ok(client.header("X-Consul-Token", self.token.expose()))
    }
}

/// The ids of the policies and roles through which the client's own token has its rights.
pub fn ids_in_use(client: &Client) -> Result<Vec<Value>> {
    let ids_of = |object: &Value, key: &str| -> Vec<Value> {
        let links = object[key].as_list().unwrap_or_default();
        links.iter().map(|link| link["ID"].clone()).collect()
    };
    let token = client.get("acl/token/self").send()?.json()?;
    let mut ids = ids_of(&token, "Policies");
    for id in ids_of(&token, "Roles") {
        let address = path(&["acl", "role", id.as_str().context("a role has no id")?])?;
        ids.extend(ids_of(&client.get(address).send()?.json()?, "Policies"));
        ids.push(id);
    }
    ids.push(GLOBAL_MANAGEMENT.into());
    Ok(ids)
}
