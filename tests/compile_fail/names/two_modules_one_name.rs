use ansible_module_core::prelude::*;

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app")]
struct Args {
}

impl Module for Args {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app")]
struct Other {
}

impl Module for Other {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

ansible_module_core::main!(modules: [Args, Other]);
