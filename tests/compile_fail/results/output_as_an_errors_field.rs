use ansible_module_core::prelude::*;

#[derive(ModuleOutput)]
struct User {
    /// Name.
    name: String,
}

fn failure(users: Vec<User>) -> Error {
    Error::msg("failed").with_field("users", users)
}

fn main() {}
