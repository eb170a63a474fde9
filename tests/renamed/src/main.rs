//! Every macro, in a crate that knows the library as `ansible`.

use ansible::prelude::*;

#[derive(Choices)]
enum Side {
    Left,
}

/// Echo a side.
#[derive(ModuleArgs)]
#[module(name = "echo")]
struct Echo {
    /// The side.
    side: Side,
}

#[derive(ModuleOutput)]
struct Echoed {
    /// The side.
    side: Side,
}

impl Module for Echo {
    type Output = Echoed;

    fn run(self, _: &mut Context) -> Result<Echoed> {
        Ok(Echoed { side: self.side })
    }
}

/// Double a number.
#[ansible::filter]
fn double(
    /// The number.
    number: u32,
) -> u32 {
    number * 2
}

ansible::main!(modules: [Echo], filters: [double]);

#[test]
fn a_module_runs() {
    use ansible::testing::{Task, json};

    let result = Task::<Echo>::new(json!({"side": "left"})).run();
    assert_eq!(result["side"], json!("left"));
}
