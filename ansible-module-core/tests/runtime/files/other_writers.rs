//! A file that other tasks or programs write at the same time.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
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
