use ansible_module_core::prelude::*;

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app", required_together(name, prot))]
struct Args {
    name: String,
    /// Text.
    #[arg(defualt = 1)]
    count: u8,
    /// Text.
    password: String,
    /// Text.
    #[arg(default = "x")]
    port: u16,
}

impl Module for Args {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

ansible_module_core::main!(modules: [Args]);
