use ansible_module_core::prelude::*;

#[derive(Choices)]
enum State {
    #[arg(rename = "on")]
    Shown,
}

fn main() {}
