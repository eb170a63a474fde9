use ansible_module_core::controller::Host;
use ansible_module_core::prelude::*;

/// Text.
#[derive(ModuleArgs)]
#[module(name = "ports")]
struct Ports;

#[derive(ModuleOutput)]
struct Output {
    /// Text.
    ports: &'static [u16],
}

impl Module for Ports {
    type Output = Output;

    fn run(self, _: &mut Context) -> Result<Output> {
        Ok(Output { ports: &[80] })
    }
}

fn call(ctx: &mut Context, host: &Host) -> Result<Output> {
    host.call_for_output::<Ports>(ctx, Dict::new())
}

fn main() {}
