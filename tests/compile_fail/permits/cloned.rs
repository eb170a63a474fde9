use ansible_module_core::prelude::*;

pub fn keep(ctx: &mut Context) {
    let _ = ctx.change("x", |permit| Ok(Permit::clone(permit)));
}

fn main() {}
