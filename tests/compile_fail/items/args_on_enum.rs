use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
enum Level {
    High,
}

impl Module for Level {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

ansible_module_core::main!(modules: [Level]);
