//! The example collection `larkspur.services`.

mod consul;
mod consul_policy;
mod consul_role;
mod consul_token;
mod gitea;
mod gitea_user;
mod gitea_user_info;
mod pg_hosts;
mod pg_role;
mod postgres;
mod scram;
mod search_index;
mod vault;
mod vault_policy;
mod vault_user;

ansible_module_core::main!(
    modules: [
        gitea_user::GiteaUser,
        gitea_user_info::GiteaUserInfo,
        search_index::SearchIndex,
        vault_user::VaultUser,
    ],
    resources: [
        consul_policy::ConsulPolicy,
        consul_role::ConsulRole,
        consul_token::ConsulToken,
        pg_role::Role,
        vault_policy::VaultPolicy,
    ],
    inventories: [pg_hosts::PgHosts],
);
