//! A declared resource whose listing has only names.

use ansible_module_core::declared::Declared;
use ansible_module_core::http::Method::PUT;
use ansible_module_core::http::{Paging, Rest};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Properties, Server};

use crate::vault::Vault;

/// A Vault ACL policy.
///
/// Vault has every name in lower case. A purge leaves the built-in policies alone, and those of O(login_user).
#[derive(ModuleArgs, Properties)]
#[resource(one = "vault_policy", many = "vault_policies")]
#[resource(info = "vault_policy_info")]
#[module(sandbox, examples = include_str!("vault_policy.yml"))]
pub struct VaultPolicy {
    /// Its rules, in HCL or JSON.
    #[property(required_to_create)]
    policy: Option<String>,
}

impl Declared for VaultPolicy {
    type Api = Vault;
    type Resource = Rest<Self>;

    fn open(vault: &Vault, ctx: &mut Context) -> Result<Rest<Self>> {
        let (client, in_use) = vault.client_with_policies(ctx)?;
        Ok(Rest::new(client, "policy")
            .list("sys/policies/acl?list=true")
            .items_at("data.keys")
            .paging(Paging::Never)
            .read("sys/policies/acl/{name}")
            .object_at("data")
            .create(PUT, "sys/policies/acl/{name}")
            .replace(PUT, "sys/policies/acl/{name}")
            .facts(Server::independent)
            .may_purge(move |name, _| !in_use.contains(name)))
    }
}
