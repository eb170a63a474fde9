use ansible_module_core::controller::LookupContext;
use ansible_module_core::files::File;

fn remember(ctx: &mut LookupContext) {
    let _ = File::new("cache").content("text").ensure(ctx);
}

fn main() {}
