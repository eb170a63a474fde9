//! The collection `tests.probe`.

mod controller;
mod protocol;
mod toolkit;

ansible_module_core::main!(
    modules: [
        protocol::Echo,
        protocol::Misbehave,
        protocol::Visit,
        protocol::Awkward,
        protocol::Bulk,
        toolkit::Fetch,
        toolkit::PutFile,
        toolkit::Receive,
    ],
    actions: [controller::Relay],
    filters: [controller::identity, controller::crash, controller::unique],
    lookups: [controller::Variable],
);
