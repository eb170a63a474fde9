//! What a `Context` knows of its run, and what it adds to the result.

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

/// Use the context, and then fail.
#[derive(ModuleArgs)]
#[module(name = "busy", check_mode)]
struct Busy;

#[derive(ModuleOutput)]
struct Seen {
    /// The number of `-v` flags.
    verbosity: u8,
    /// Whether it had changed anything, before and after its change.
    was_changed: Vec<bool>,
}

impl Module for Busy {
    type Output = Seen;

    fn run(self, ctx: &mut Context) -> Result<Seen> {
        let before = ctx.changed();
        ctx.change("work", |_| Ok(()))?;
        ctx.set_diff(json!([{"after": "own"}]));
        ctx.deprecate("By version.", "2.0.0");
        ctx.deprecate_after("By date.", "2099-01-31");
        let seen = Seen {
            verbosity: ctx.verbosity(),
            was_changed: vec![before, ctx.changed()],
        };
        ctx.keep_output(&seen);
        Err(Error::msg("too late"))
    }
}

#[test]
fn all_that_a_module_has_said_is_in_its_failed_result() {
    let result = Task::<Busy>::new(json!({"_ansible_verbosity": 2}))
        .diff(false)
        .run();
    assert_eq!(result["verbosity"], json!(2));
    assert_eq!(result["was_changed"], json!([false, true]));
    assert_eq!(result["diff"], json!([{"after": "own"}]));
    let deprecations = result["deprecations"].as_list().unwrap();
    assert_eq!("2.0.0", deprecations[0]["version"]);
    assert_eq!("2099-01-31", deprecations[1]["date"]);
}
