//! The collection `tests.probe`.

mod connection;
mod controller;
mod controller_files;
mod deprecations;
mod files;
mod http;
mod inventory;
mod protocol;
mod sandbox;
mod secrets;
mod sessions;

ansible_module_core::main!(
    modules: [
        protocol::Echo,
        protocol::Misbehave,
        secrets::Issue,
        protocol::Visit,
        protocol::Awkward,
        protocol::Bulk,
        sandbox::Confined,
        sandbox::ConfinedInfo,
        connection::Dial,
        http::Fetch,
        files::PutFile,
        files::AddLine,
        deprecations::Survey,
        deprecations::Retired,
        files::LikeFile,
        files::LikeCopy,
        controller_files::Receive,
    ],
    actions: [controller::Relay, deprecations::Commission, sessions::Browse],
    filters: [controller::identity, controller::crash, controller::unique, deprecations::shout],
    tests: [controller::halves],
    lookups: [controller::Variable, sessions::Page],
    inventories: [inventory::Listed, sessions::SiteHosts],
);
