//! A declared resource that refers to another.

use std::collections::BTreeSet;

use ansible_module_core::declared::Declared;
use ansible_module_core::http::Method::PUT;
use ansible_module_core::http::{Paging, Rest};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

use crate::consul::{Consul, ids_in_use};
use crate::consul_policy::ConsulPolicy;

/// A Consul ACL role.
///
/// A purge leaves alone the roles of the token that the module uses.
#[derive(ModuleArgs, Properties)]
#[resource(one = "consul_role", many = "consul_roles", info = "consul_role_info")]
#[module(sandbox, examples = include_str!("consul_role.yml"))]
#[property(rename_all = "PascalCase")]
pub struct ConsulRole {
    /// What it is for.
    description: Option<String>,
    /// Policies that it grants, by name.
    #[property(refers_to = ConsulPolicy, link = "ID")]
    policies: Option<BTreeSet<String>>,
    /// Services that it may act as.
    #[property(item_key = service_name)]
    service_identities: Option<BTreeSet<ServiceIdentity>>,
    /// The id that Consul gave it.
    #[property(computed, server_name = "ID")]
    id: Option<String>,
}

#[derive(ModuleArgs, PartialEq, Eq, PartialOrd, Ord)]
#[property(rename_all = "PascalCase")]
struct ServiceIdentity {
    /// Name of the service.
    service_name: String,
    /// Datacenters in which it holds. With none, it holds in all.
    datacenters: Option<BTreeSet<String>>,
}

impl Declared for ConsulRole {
    type Api = Consul;
    type Resource = Rest<Self>;

    fn open(consul: &Consul, _: &mut Context) -> Result<Rest<Self>> {
        let client = consul.client()?;
        let in_use = ids_in_use(&client)?;
        Ok(Rest::new(client, "role")
            .key("Name")
            .list("acl/roles")
            .paging(Paging::Never)
            .create(PUT, "acl/role")
            .replace(PUT, "acl/role/{ID}")
            .may_purge(move |_, stored| !in_use.contains(&stored["ID"])))
    }
}
