use ansible_module_core::prelude::*;

pub fn leak(token: Secret<String>) {
    let _ = serde_json::to_string(&token);
}

fn main() {}
