use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Args {
}

impl Module for Args {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

ansible_module_core::main!(modules: [Args]);
