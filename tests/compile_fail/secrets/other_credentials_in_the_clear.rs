use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
    /// Text.
    #[arg(rename = "secretKey")]
    key: String,
    /// Text.
    pwd: String,
    /// Text.
    psk: String,
    /// Text.
    credentials: String,
    /// Text.
    dsn: String,
    /// Text.
    connection_string: String,
}

fn main() {}
