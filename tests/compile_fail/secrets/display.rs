use ansible_module_core::prelude::*;

pub fn leak(token: Secret<String>) {
    println!("{token}");
}

fn main() {}
