use ansible_module_core::prelude::*;

#[derive(Choices)]
#[repr(u8)]
enum Version {
    V1 {
        /// Text.
        text: String,
    } = 1,
}

fn main() {}
