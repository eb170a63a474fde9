use ansible_module_core::prelude::*;

pub fn keep(ctx: &mut Context) {
    let mut kept = None;
    let _ = ctx.change("x", |permit| Ok(kept = Some(permit)));
    drop(kept);
}

fn main() {}
