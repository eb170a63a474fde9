//! A declared resource whose id and secret the server makes, and whose key is not called `name`.

use std::collections::BTreeSet;

use ansible_module_core::declared::Declared;
use ansible_module_core::http::Method::PUT;
use ansible_module_core::http::{Paging, Rest};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

use crate::consul::Consul;
use crate::consul_policy::ConsulPolicy;
use crate::consul_role::ConsulRole;

/// A Consul ACL token.
///
/// The task returns the token's secret for a later task to use, and never shows it.
#[derive(ModuleArgs, Properties)]
#[resource(one = "consul_token")]
#[module(sandbox, examples = include_str!("consul_token.yml"))]
#[property(rename_all = "PascalCase")]
pub struct ConsulToken {
    /// Policies that it grants, by name.
    #[property(refers_to = ConsulPolicy, link = "ID")]
    policies: Option<BTreeSet<String>>,
    /// Roles that it grants, by name.
    #[property(refers_to = ConsulRole, link = "ID")]
    roles: Option<BTreeSet<String>>,
    /// The public id that Consul gave it.
    #[property(computed, server_name = "AccessorID")]
    accessor_id: Option<String>,
    /// The secret that Consul gave it.
    #[property(computed, server_name = "SecretID")]
    secret_id: Option<Secret<String>>,
}

#[derive(ModuleArgs, Clone, PartialEq, Eq, Hash)]
#[property(rename_all = "PascalCase")]
pub struct Description {
    /// What the token is for. A token has no name, so the module finds it by this.
    description: String,
}

impl Declared for ConsulToken {
    type Api = Consul;
    type Resource = Rest<Self, Description>;

    fn open(consul: &Consul, _: &mut Context) -> Result<Self::Resource> {
        Ok(Rest::new(consul.client()?, "token")
            .list("acl/tokens")
            .paging(Paging::Never)
            .read("acl/token/{AccessorID}")
            .missing_when(403, "ACL not found")
            .create(PUT, "acl/token")
            .replace(PUT, "acl/token/{AccessorID}")
            .may_purge(|_, _| false))
    }
}
