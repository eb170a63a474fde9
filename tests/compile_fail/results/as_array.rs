use ansible_module_core::prelude::*;

fn count(value: &Value) -> Option<usize> {
    Some(value.as_array()?.len())
}

fn main() {}
