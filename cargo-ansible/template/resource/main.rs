//! The collection's executable, with the list of its plugins.

mod api;
mod team;

ansible_module_core::main!(resources: [team::Team]);
