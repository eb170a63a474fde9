//! The example collection `larkspur.services`.

mod gitea;
mod gitea_user;
mod gitea_user_info;
mod pg_hosts;
mod pg_role;
mod pg_roles;
mod postgres;
mod roles;
mod scram;
mod search_index;
mod vault;
mod vault_user;

ansible_module_core::main!(
    modules: [
        gitea_user::GiteaUser,
        gitea_user_info::GiteaUserInfo,
        pg_role::PgRole,
        pg_roles::PgRoles,
        search_index::SearchIndex,
        vault_user::VaultUser,
    ],
    inventories: [pg_hosts::PgHosts],
);
