//! A file that other tasks or programs write at the same time.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::Duration;

use ansible_module_core::files::{self, CurrentContent, File, FileOptions, Link};
use ansible_module_core::prelude::*;

use super::{entries_of, text_of};
use crate::{assert_fails, scripted};

fn add_line(ctx: &mut Context, path: &Path, line: &str) -> Result<()> {
    let mut content = match files::current_content(ctx, path)? {
        CurrentContent::Known(content) => content,
        CurrentContent::Missing | CurrentContent::Unknown => Vec::new(),
    };
    content.extend(format!("{line}\n").bytes());
    // Leaves the others time to read the same.
    thread::sleep(Duration::from_millis(2));
    let file = File::new(path).content(content).create_parents(true);
    file.ensure(ctx)?;
    Ok(())
}

#[test]
fn eight_tasks_that_add_to_one_file_keep_every_line() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("here")).unwrap();
    let spellings = ["new/hosts", "here/new/hosts"].map(|name| folder.path().join(name));

    thread::scope(|scope| {
        for fork in 0..8 {
            let path = &spellings[fork % 2];
            scope.spawn(move || {
                for item in 0..5 {
                    let (path, line) = (path.clone(), format!("{fork}.{item}"));
                    let result = scripted(move |ctx| add_line(ctx, &path, &line)).run();
                    assert!(!result.failed(), "{result}");
                }
            });
        }
    });
    assert_eq!(text_of(&spellings[0]).lines().count(), 40);
}

#[test]
fn a_turn_at_one_file_holds_up_no_other_file_and_no_dry_run() {
    let folder = tempfile::tempdir().unwrap();
    let [held, other] = ["held", "other"].map(|name| folder.path().join(name));
    let result = scripted(move |ctx| {
        files::current_content(ctx, &held)?;

        let (held, other) = (held.clone(), other.clone());
        let (sender, finished) = mpsc::channel();
        thread::spawn(move || {
            let dry = scripted(move |ctx| add_line(ctx, &held, "a")).check();
            let real = scripted(move |ctx| add_line(ctx, &other, "a")).run();
            sender.send(dry.failed() || real.failed())
        });
        assert!(!finished.recv_timeout(Duration::from_secs(60))?);
        Ok(())
    })
    .run();
    assert!(!result.failed(), "{result}");
}

#[test]
fn a_file_that_changed_since_it_was_read_stays() {
    type Step = fn(&mut Context, &Path) -> Result<()>;
    let reads: [Step; 2] = [
        |ctx, path| files::current_content(ctx, path).map(drop),
        |_, path| files::read(path).map(drop),
    ];
    let writes: [Step; 3] = [
        |ctx, path| {
            let file = File::new(path).content("ours").backup(true);
            file.ensure(ctx).map(drop)
        },
        |ctx, path| files::remove(ctx, path).map(drop),
        |ctx, path| Link::new(path, "a").force(true).ensure(ctx).map(drop),
    ];
    for read in reads {
        for write in writes {
            for existed in [true, false] {
                let folder = tempfile::tempdir().unwrap();
                let path = folder.path().join("file");
                if existed {
                    fs::write(&path, "before").unwrap();
                }
                let edited = path.clone();
                let result = scripted(move |ctx| {
                    read(ctx, &edited)?;
                    fs::write(&edited, "theirs")?;
                    write(ctx, &edited)
                })
                .run();
                assert_fails(&result, "has changed since this task read it");
                assert!(!result.changed());
                assert_eq!(text_of(&path), "theirs");
                assert_eq!(entries_of(folder.path()), [path]);
            }
        }
    }
}

#[test]
fn a_tasks_own_steps_are_no_other_writer() {
    let folder = tempfile::tempdir().unwrap();
    let directory: PathBuf = folder.path().join("directory");
    let path = directory.join("file");
    let written = path.clone();
    let result = scripted(move |ctx| {
        add_line(ctx, &path, "a")?;
        File::new(&path).content("b").ensure(ctx)?;

        files::read(&path)?;
        let private = FileOptions::new().mode("0600");
        File::new(&path).options(&private).ensure(ctx)?;
        File::new(&path).content("c").ensure(ctx)?;

        files::read(&path)?;
        files::remove_tree(ctx, &directory)?;
        let file = File::new(&path).content("d").create_parents(true);
        file.ensure(ctx)
    })
    .run();
    assert!(!result.failed(), "{result}");
    assert_eq!(text_of(&written), "d");
}

/// One task edits `a` and then `b`, and another `b` and then `a`. At its end the second calls `last` with `b`.
fn edit_in_opposite_orders(
    folder: &Path,
    last: fn(&mut Context, &Path) -> Result<()>,
) -> Vec<String> {
    let both_hold_one = Arc::new(Barrier::new(2));
    let (sender, finished) = mpsc::channel();
    for names in [["a", "b"], ["b", "a"]] {
        let [first, second] = names.map(|name| folder.join(name));
        let (both_hold_one, sender) = (both_hold_one.clone(), sender.clone());
        thread::spawn(move || {
            let result = scripted(move |ctx| {
                add_line(ctx, &first, names[0])?;
                both_hold_one.wait();
                add_line(ctx, &second, names[0])?;
                if names[0] == "b" {
                    last(ctx, &first)?;
                }
                Ok(())
            })
            .run();
            sender.send(result["msg"].as_str().map(String::from))
        });
    }
    // Less than the 30 seconds after which any task gives way.
    let message = || finished.recv_timeout(Duration::from_secs(25)).unwrap();
    [message(), message()].into_iter().flatten().collect()
}

#[test]
fn of_two_tasks_that_want_each_others_file_one_gives_way() {
    let folder = tempfile::tempdir().unwrap();
    let failures = edit_in_opposite_orders(folder.path(), |_, _| Ok(()));
    assert!(failures.is_empty(), "{failures:?}");
    assert_eq!(text_of(&folder.path().join("a")), "a\nb\n");
    assert_eq!(text_of(&folder.path().join("b")), "b\na\n");
}

#[test]
fn a_task_that_gave_way_does_not_undo_what_was_written_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let failures = edit_in_opposite_orders(folder.path(), |ctx, path| {
        File::new(path).content("b\nmore\n").ensure(ctx).map(drop)
    });
    assert!(failures[0].contains("has changed since"), "{failures:?}");
    assert_eq!(text_of(&folder.path().join("b")), "b\na\n");
}
