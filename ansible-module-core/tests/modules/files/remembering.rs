//! What the later tasks of a dry run see of the files, and when the disk wins.

use std::fs;
use std::path::Path;

use ansible_module_core::files::{self, Directory, File, FileOptions, PathInfo};
use ansible_module_core::testing::{DryRun, TaskResult};

use crate::scripted;

fn write(dry_run: &mut DryRun, path: &Path, text: &str) -> TaskResult {
    let file = File::new(path).content(text);
    dry_run.check(&scripted(move |ctx| file.ensure(ctx)))
}

/// What a later task reads there.
fn read(dry_run: &mut DryRun, path: &Path) -> Option<String> {
    let path = path.to_owned();
    let result = dry_run.check(&scripted(move |ctx| {
        let text = files::read(&path)?.map(|bytes| String::from_utf8(bytes).unwrap());
        ctx.set_fact("text", text);
        Ok(())
    }));
    assert!(!result.failed(), "{result}");
    result["ansible_facts"]["text"].as_str().map(String::from)
}

fn relies(result: &TaskResult) -> bool {
    result["based_on_prediction"] == true.into()
}

#[test]
fn only_a_task_that_meets_a_prediction_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    let dry_run = &mut DryRun::new();
    assert!(!relies(&write(dry_run, &first, "a")));
    assert!(!relies(&write(dry_run, &second, "a")));

    let again = write(dry_run, &first, "a");
    assert!(relies(&again));
    assert!(!again.changed());
    assert!(write(&mut DryRun::new(), &first, "a").changed());
}

#[test]
fn what_has_really_changed_wins() {
    let folder = tempfile::tempdir().unwrap();
    let [new, old, gone, other] =
        ["new", "old", "gone", "other"].map(|name| folder.path().join(name));
    fs::write(&old, "old").unwrap();
    fs::write(&gone, "old").unwrap();
    let dry_run = &mut DryRun::new();
    for path in [&new, &old, &other] {
        write(dry_run, path, "predicted");
    }
    let removed = gone.clone();
    dry_run.check(&scripted(move |ctx| files::remove(ctx, &removed)));
    assert_eq!(read(dry_run, &gone), None);

    for path in [&new, &old, &gone] {
        fs::write(path, "really").unwrap();
        assert_eq!(read(dry_run, path).unwrap(), "really");
    }
    assert_eq!(read(dry_run, &other).unwrap(), "predicted");
}

#[test]
fn a_file_outlasts_the_real_creation_of_its_directory() {
    let folder = tempfile::tempdir().unwrap();
    let directory = Directory::new(folder.path().join("etc"));
    let dry_run = &mut DryRun::new();
    dry_run.check(&scripted(move |ctx| directory.ensure(ctx)));
    write(dry_run, &folder.path().join("etc/a"), "predicted");

    fs::create_dir(folder.path().join("etc")).unwrap();
    fs::write(folder.path().join("etc/b"), "real").unwrap();
    assert_eq!(
        read(dry_run, &folder.path().join("etc/a")).unwrap(),
        "predicted"
    );
    assert_eq!(read(dry_run, &folder.path().join("etc/b")).unwrap(), "real");
}

#[test]
fn a_copy_outlasts_the_scratch_directory() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy");
    let (dry_run, target) = (&mut DryRun::new(), path.clone());
    dry_run.check(&scripted(move |ctx| {
        let source = ctx.scratch_dir()?.join("source");
        fs::write(&source, "rendered")?;
        File::new(&target).source(source).ensure(ctx)
    }));
    assert_eq!(read(dry_run, &path).unwrap(), "rendered");
}

#[test]
fn a_python_module_may_still_supply_an_owner_or_a_directory() {
    let folder = tempfile::tempdir().unwrap();
    let (dry_run, path) = (&mut DryRun::new(), folder.path().join("file"));
    write(dry_run, &path, "a");
    let owned = File::new(&path).options(&FileOptions::new().owner("no-such-user"));
    let result = dry_run.check(&scripted(move |ctx| owned.ensure(ctx)));
    assert!(!result.failed() && result.warnings().len() == 1, "{result}");

    let removed = folder.path().to_owned();
    dry_run.check(&scripted(move |ctx| files::remove_tree(ctx, &removed)));
    let result = write(dry_run, &path, "a");
    assert!(!result.failed() && result.warnings().len() == 1, "{result}");
}

#[test]
fn an_account_that_does_not_exist_yet_has_a_name_and_no_number() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let file = File::new(&path)
        .content("a")
        .options(&FileOptions::new().owner("no-such-user"));
    let task = scripted(move |ctx| {
        ctx.set_fact("info", PathInfo::of(&path)?);
        file.ensure(ctx)
    });
    let dry_run = &mut DryRun::new();
    assert!(dry_run.check(&task).changed());

    let again = dry_run.check(&task);
    assert!(!again.changed());
    assert_eq!(
        again["ansible_facts"]["info"]["owner"],
        "no-such-user".into()
    );
    assert!(again["ansible_facts"]["info"]["uid"].is_null());
}
