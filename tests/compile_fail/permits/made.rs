use ansible_module_core::prelude::*;

pub fn forge() -> Permit {
    Permit {}
}

fn main() {}
