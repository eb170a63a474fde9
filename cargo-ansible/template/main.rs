//! The collection's executable, with the list of its plugins.

mod greeting;

ansible_module_core::main!(modules: [greeting::Greeting]);
