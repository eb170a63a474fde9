//! Only a recorded change in a real run gets a permit.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use ansible_module_core::Change;
use ansible_module_core::files::File;
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

use crate::{assert_fails, scripted};

type Apply<'a> = &'a dyn Fn(&Permit) -> Result<()>;
type WayToChange = fn(&mut Context, Apply<'_>) -> Result<Change<()>>;

const WAYS_TO_CHANGE: [WayToChange; 2] = [
    |ctx, apply| ctx.converge("old", "new", apply),
    |ctx, apply| ctx.change("restart", apply),
];

#[test]
fn a_change_is_predicted_in_a_dry_run_and_applied_in_a_real_one() {
    for change in WAYS_TO_CHANGE {
        let permits = Rc::new(Cell::new(0));
        let counter = Rc::clone(&permits);
        let task = scripted(move |ctx| {
            change(ctx, &|_| {
                counter.set(counter.get() + 1);
                Ok(())
            })
        });

        assert!(task.check().changed());
        assert_eq!(permits.get(), 0);

        assert!(task.run().changed());
        assert_eq!(permits.get(), 1);
    }
}

#[test]
fn equal_states_get_no_permit() {
    let apply = |_: &Permit| -> Result<()> { panic!("got a permit") };
    let result = scripted(move |ctx| ctx.converge("same", "same", apply)).run();
    assert!(!result.failed() && !result.changed(), "{result}");
}

#[test]
fn a_change_that_fails_still_counts() {
    for change in WAYS_TO_CHANGE {
        let result = scripted(move |ctx| change(ctx, &|_| Err(Error::msg("half done")))).run();
        assert_fails(&result, "half done");
        assert!(result.changed(), "{result}");
    }
}

/// Fail as soon as it runs.
#[derive(ModuleArgs)]
#[module(name = "unprepared")]
struct WithoutCheckMode;

impl Module for WithoutCheckMode {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Err(Error::msg("it ran"))
    }
}

#[test]
fn a_dry_run_skips_a_module_that_does_not_support_it() {
    let task = Task::<WithoutCheckMode>::new(json!({}));
    assert_eq!(task.check()["skipped"], json!(true));
    assert_fails(&task.run(), "it ran");
}

#[test]
fn a_change_can_wait_for_a_job_of_its_own() {
    let wait = |timeout, looks_needed| {
        let task = scripted(move |ctx| {
            let mut looks = 0;
            ctx.change("start", |permit| {
                permit.wait_until("job 7", timeout, || {
                    looks += 1;
                    Ok(looks == looks_needed)
                })
            })
        });
        task.run()
    };
    assert!(!wait(std::time::Duration::MAX, 3).failed());
    assert!(!wait(std::time::Duration::ZERO, 1).failed());

    let result = wait(std::time::Duration::from_millis(1), 1000);
    assert_eq!(
        (result.msg(), result.changed()),
        ("timed out after 1ms waiting for job 7", true)
    );
}

/// Change something, against its word.
#[derive(ModuleArgs)]
#[module(name = "survey", read_only)]
struct Survey {
    /// A file to write. Without it, the change is a closure's.
    path: Option<PathBuf>,
}

impl Module for Survey {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        if let Some(path) = self.path {
            File::new(path).content("new").ensure(ctx)?;
        } else {
            ctx.change("restart", |_| -> Result<()> { panic!("got a permit") })?;
        }
        Ok(())
    }
}

#[test]
fn a_read_only_module_fails_before_it_changes_anything() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    for arguments in [json!({}), json!({"path": path})] {
        let task = Task::<Survey>::new(arguments);
        assert_fails(&task.check(), "declared `read_only`");

        let result = task.run();
        assert_fails(&result, "declared `read_only`");
        assert!(!result.changed());
        assert!(!path.exists());
    }
}
