//! What a dry run sees of its own steps, and when it fails as the real run will.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::UNIX_EPOCH;

use ansible_module_core::files::{self, Directory, File, FileOptions};
use ansible_module_core::testing::json;

use super::entries_of;
use crate::{assert_contains, assert_fails, scripted};

fn owned_by_nobody_known() -> FileOptions {
    FileOptions::new().owner("no-such-user")
}

#[test]
fn a_file_that_is_ensured_twice_changes_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/file");
    let task = scripted(move |ctx| {
        let file = File::new(&path).content("text").create_parents(true);
        file.ensure(ctx)?;
        assert!(!file.ensure(ctx)?.changed());
        let content = files::current_content(ctx, &path)?;
        assert_eq!(content, files::CurrentContent::Known(b"text".into()));
        Ok(())
    });
    let result = task.watch_dir(folder.path()).assert_idempotent();
    assert_eq!(result["diff"]["after"], json!("text"));
}

#[test]
fn an_unknown_owner_or_a_missing_file_fails() {
    let folder = tempfile::tempdir().unwrap();
    let [existing, missing] = ["existing", "missing"].map(|name| folder.path().join(name));
    fs::write(&existing, "").unwrap();
    for (file, message) in [
        (
            File::new(&existing).options(&owned_by_nobody_known()),
            "failed to look up user no-such-user",
        ),
        (File::new(&missing), "missing does not exist"),
        (
            File::new(&existing).source(&missing),
            "cannot read the source",
        ),
    ] {
        let task = scripted(move |ctx| file.ensure(ctx));
        assert_fails(&task.check(), message);
        assert_eq!(task.check().msg(), task.run().msg());
    }
}

#[test]
fn a_skipped_change_may_have_supplied_what_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let [existing, missing] = ["existing", "missing"].map(|name| folder.path().join(name));
    fs::write(&existing, "").unwrap();
    let result = scripted(move |ctx| {
        Directory::new(missing.with_file_name("first")).ensure(ctx)?;
        ctx.change("install the package", |_permit| Ok(()))?;
        File::new(&missing).ensure(ctx)?;
        File::new(&existing)
            .options(&owned_by_nobody_known())
            .ensure(ctx)
    })
    .check();
    assert!(!result.failed(), "{result}");
    assert_eq!(result.warnings().len(), 2, "{result}");
    assert_eq!(result["diff"][2]["after"], json!({"owner": "no-such-user"}));
}

#[test]
fn an_earlier_task_may_supply_the_directory_and_the_owner_of_a_new_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = File::new(folder.path().join("missing/file"))
        .content("text")
        .options(&owned_by_nobody_known());
    let result = scripted(move |ctx| {
        file.ensure(ctx)?;
        assert!(!file.ensure(ctx)?.changed());
        Ok(())
    })
    .check();
    assert!(result.changed() && !result.failed(), "{result}");
    assert_contains(result.warnings()[0], "failed to look up user");
    assert_contains(result.warnings()[1], "missing does not exist");
}

#[test]
fn no_earlier_task_supplies_a_directory_that_this_one_removes() {
    let folder = tempfile::tempdir().unwrap();
    let directory = folder.path().join("directory");
    fs::create_dir(&directory).unwrap();
    let task = scripted(move |ctx| {
        files::remove(ctx, &directory)?;
        File::new(directory.join("file")).content("").ensure(ctx)
    });
    assert_fails(&task.check(), "directory does not exist");
}

#[test]
fn a_backup_counts_as_an_entry_of_its_directory() {
    let folder = tempfile::tempdir().unwrap();
    let directory = folder.path().join("directory");
    let task = scripted(move |ctx| {
        let path = directory.join("file");
        Directory::new(&directory).ensure(ctx)?;
        File::new(&path).content("old").ensure(ctx)?;
        File::new(&path).content("new").backup(true).ensure(ctx)?;
        files::remove(ctx, &path)?;
        files::remove(ctx, &directory)
    });
    assert_fails(&task.check(), "not empty");
    assert!(entries_of(folder.path()).is_empty());
    assert_fails(&task.run(), "not empty");
}

#[test]
fn a_new_entry_renews_the_time_of_its_directory() {
    let folder = tempfile::tempdir().unwrap();
    let directory = Directory::new(folder.path()).modified(UNIX_EPOCH);
    let file = File::new(folder.path().join("file")).create(true);
    let task = scripted(move |ctx| {
        directory.ensure(ctx)?;
        file.ensure(ctx)?;
        directory.ensure(ctx)
    });
    assert_eq!(task.check()["diff"], task.run()["diff"]);
}

#[test]
fn a_new_owner_clears_the_set_id_bits() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_owned();
    let other_user = (path.metadata().unwrap().uid() + 1).to_string();
    let result = scripted(move |ctx| {
        let program = File::new(&path).options(&FileOptions::new().mode("6755"));
        program.ensure(ctx)?;
        File::new(&path)
            .options(&FileOptions::new().owner(&other_user))
            .ensure(ctx)?;
        program.ensure(ctx)
    })
    .check();
    assert_eq!(result["diff"][2]["before"], json!({"mode": "0755"}));
}
