//! The collection `tests.probe`.

mod controller;
mod controller_files;
mod files;
mod http;
mod inventory;
mod protocol;
mod sandbox;

ansible_module_core::main!(
    modules: [
        protocol::Echo,
        protocol::Misbehave,
        protocol::Visit,
        protocol::Awkward,
        protocol::Bulk,
        sandbox::Confined,
        sandbox::ConfinedInfo,
        http::Fetch,
        files::PutFile,
        files::LikeFile,
        files::LikeCopy,
        controller_files::Receive,
    ],
    actions: [controller::Relay],
    filters: [controller::identity, controller::crash, controller::unique],
    tests: [controller::halves],
    lookups: [controller::Variable],
    inventories: [inventory::Listed],
);
