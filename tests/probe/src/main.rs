//! The collection `tests.probe`.

mod connection;
mod controller;
mod controller_files;
mod files;
mod http;
mod inventory;
mod life;
mod protocol;
mod sandbox;
mod secrets;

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
        life::Survey,
        life::Retired,
        files::LikeFile,
        files::LikeCopy,
        controller_files::Receive,
    ],
    actions: [controller::Relay, life::Commission],
    filters: [controller::identity, controller::crash, controller::unique, life::shout],
    tests: [controller::halves],
    lookups: [controller::Variable],
    inventories: [inventory::Listed],
);
