//! A declared resource that is read by its id, and can be renamed.

use std::collections::BTreeSet;

use ansible_module_core::declared::Declared;
use ansible_module_core::http::Method::PUT;
use ansible_module_core::http::{Paging, Rest};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Properties, Server};

use crate::consul::{Consul, ids_in_use};

/// A Consul ACL policy.
///
/// A purge leaves the built-in policy `global-management` alone, and those of the token that the module uses.
#[derive(ModuleArgs, Properties)]
#[resource(
    one = "consul_policy",
    many = "consul_policies",
    info = "consul_policy_info",
    renames
)]
#[module(sandbox, examples = include_str!("consul_policy.yml"))]
#[property(rename_all = "PascalCase")]
pub struct ConsulPolicy {
    /// What it is for.
    description: Option<String>,
    /// Its rules, in HCL or JSON.
    rules: Option<String>,
    /// Datacenters in which it holds. With none, it holds in all.
    datacenters: Option<BTreeSet<String>>,
    /// The id that Consul gave it.
    #[property(computed, server_name = "ID")]
    id: Option<String>,
}

impl Declared for ConsulPolicy {
    type Api = Consul;
    type Resource = Rest<Self>;

    fn open(consul: &Consul, _: &mut Context) -> Result<Rest<Self>> {
        let client = consul.client()?;
        let in_use = ids_in_use(&client)?;
        Ok(Rest::new(client, "policy")
            .key("Name")
            .list("acl/policies")
            .paging(Paging::Never)
            .read("acl/policy/{ID}")
            .missing_when(403, "ACL not found")
            .create(PUT, "acl/policy")
            .replace(PUT, "acl/policy/{ID}")
            .facts(Server::independent)
            .may_purge(move |_, stored| !in_use.contains(&stored["ID"])))
    }
}
