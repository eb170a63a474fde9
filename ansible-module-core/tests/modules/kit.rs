//! The test kit catches modules that misbehave.

use std::cell::Cell;
use std::rc::Rc;

use ansible_module_core::testing::json;
use ansible_module_core::{Context, Result};

use crate::scripted;

#[test]
#[should_panic(expected = "the second run still reported a change")]
fn always_reporting_a_change() {
    scripted(|ctx| ctx.change("restart", |_| Ok(())))
        .allow_unwatched()
        .assert_idempotent();
}

#[test]
#[should_panic(expected = "the dry run was not dry")]
fn writing_through_std_in_a_dry_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    scripted(move |_| Ok(std::fs::write(&path, "text")?))
        .watch_dir(folder.path())
        .assert_idempotent();
}

#[test]
#[should_panic(expected = "does not converge:\n  watched state 1\n    before: 1\n    after:  2")]
fn never_converging() {
    let count = Rc::new(Cell::new(0));
    let seen = count.clone();
    let unreachable_count = -1;
    let task = scripted(move |ctx| {
        ctx.converge(&count.get(), &unreachable_count, |_| {
            count.set(count.get() + 1);
            Ok(())
        })
    });
    task.watch(|| seen.get()).assert_idempotent();
}

#[test]
#[should_panic(expected = "the dry run's `diff` is not the real run's")]
fn predicting_something_else() {
    let task = scripted(|ctx| {
        let desired = if ctx.check_mode() { 2 } else { 1 };
        ctx.converge(&0, &desired, |_| Ok(()))
    });
    task.allow_unwatched().assert_idempotent();
}

#[test]
#[should_panic(expected = "the real run reported no change, but made one")]
fn changing_in_silence() {
    let done = Rc::new(Cell::new(false));
    let seen = done.clone();
    let task = scripted(move |ctx| {
        if !ctx.check_mode() {
            done.set(true);
        }
        Ok(())
    });
    task.watch(|| seen.get()).assert_idempotent();
}

#[test]
#[should_panic(expected = "a secret shows in `warnings` of the dry run")]
fn showing_an_undeclared_secret() {
    let warn = |ctx: &mut Context| {
        ctx.warn("the old password was hunter2");
        Ok(())
    };
    scripted(warn)
        .forbid("hunter2")
        .allow_unwatched()
        .assert_idempotent();
}

#[test]
#[should_panic(expected = "a secret shows in `invocation`")]
fn showing_a_forbidden_secret_in_a_debug_line() {
    let note = |ctx: &mut Context| {
        ctx.debug("logging in with hunter2");
        Ok(())
    };
    scripted(note)
        .forbid("hunter2")
        .allow_unwatched()
        .assert_idempotent();
}

fn return_secret(ctx: &mut Context) -> Result<()> {
    let token = ctx.secret("fresh-token".to_owned());
    ctx.set_fact("token", token.expose());
    Ok(())
}

#[test]
#[should_panic(expected = "a secret shows in `token`")]
fn returning_a_secret() {
    scripted(return_secret)
        .allow_unwatched()
        .assert_idempotent();
}

#[test]
fn returning_a_secret_on_purpose() {
    let result = scripted(return_secret)
        .allow_returned_secrets()
        .allow_unwatched()
        .assert_idempotent();
    assert_eq!(
        result["ansible_facts"]["token"],
        json!("VALUE_SPECIFIED_IN_NO_LOG_PARAMETER")
    );
}

#[test]
#[should_panic(expected = "the dry run was not dry")]
fn writing_behind_a_watched_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("current");
    std::fs::create_dir(folder.path().join("real")).unwrap();
    std::os::unix::fs::symlink("real", &link).unwrap();
    let path = link.join("file");
    scripted(move |_| Ok(std::fs::write(&path, "text")?))
        .watch_dir(&link)
        .assert_idempotent();
}

#[test]
#[should_panic(expected = "the second run failed")]
fn working_only_under_diff() {
    let task = scripted(|ctx| {
        assert!(ctx.diff_mode());
        Ok(())
    });
    task.allow_unwatched().assert_idempotent();
}

#[test]
fn the_diff_can_be_turned_off() {
    let task = || scripted(|ctx| ctx.converge(&1, &2, |_| Ok(())));
    assert_eq!(task().run()["diff"]["after"], json!("2\n"));
    for result in [task().diff(false).run(), task().diff(false).check()] {
        assert!(result.changed() && result["diff"].is_null(), "{result}");
    }
}

#[test]
#[should_panic(expected = "nothing is watched")]
fn watching_nothing() {
    scripted(|_| Ok(())).assert_idempotent();
}
