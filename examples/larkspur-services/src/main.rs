//! The example collection `larkspur.services`.

mod gitea;
mod gitea_user;
mod gitea_user_info;
mod pg_hosts;
mod pg_role;
mod postgres;
mod scram;

ansible_module_core::main!(
    modules: [
        gitea_user::GiteaUser,
        gitea_user_info::GiteaUserInfo,
        pg_role::PgRole,
    ],
    inventories: [pg_hosts::PgHosts],
);
