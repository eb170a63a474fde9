use ansible_module_core::prelude::*;

#[derive(Choices)]
enum Level {
    High,
    #[choice(rename = "high")]
    Top,
}

fn main() {}
