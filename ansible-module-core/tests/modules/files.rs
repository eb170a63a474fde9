//! Files, directories and links, in real and dry runs.

mod dry_runs;
mod foreign_links;
mod other_writers;
mod private;
mod remembering;
mod sequences;
mod states;

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};

use ansible_module_core::Value;
use ansible_module_core::command::Command;
use ansible_module_core::files::{self, Directory, File, FileOptions, Link};
use ansible_module_core::testing::{TaskResult, json};
use fastrand::Rng;

use crate::{assert_contains, assert_fails, scripted, skip_for_want_of};

fn mode_of(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o7777
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn text_of(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Runs a task that gives an existing file or directory this mode.
fn with_mode(path: &Path, mode: impl Into<Value>) -> TaskResult {
    let path = path.to_owned();
    let options = FileOptions::new().mode(mode);
    scripted(move |ctx| {
        if path.is_dir() {
            Directory::new(&path).options(&options).ensure(ctx)
        } else {
            File::new(&path).options(&options).ensure(ctx)
        }
    })
    .run()
}

/// Such as `ug+rw-x,o=g`.
fn random_symbolic_mode(random: &mut Rng) -> String {
    let mut clauses = Vec::new();
    for _ in 0..random.u8(1..4) {
        let mut clause = some_letters(random, "ugoa");
        for _ in 0..random.u8(1..3) {
            clause.push(random.choice(['+', '-', '=']).unwrap());
            let copies_a_class = random.u8(..5) == 0;
            if copies_a_class {
                clause.push(random.choice(['u', 'g', 'o']).unwrap());
            } else {
                clause += &some_letters(random, "rwxXst");
            }
        }
        clauses.push(clause);
    }
    clauses.join(",")
}

/// About a third of the letters.
fn some_letters(random: &mut Rng, letters: &str) -> String {
    letters.chars().filter(|_| random.u8(..3) == 0).collect()
}

#[test]
fn symbolic_modes_agree_with_chmod() {
    let folder = tempfile::tempdir().unwrap();
    let [file, directory] = ["file", "directory"].map(|name| folder.path().join(name));
    fs::write(&file, "").unwrap();
    fs::create_dir(&directory).unwrap();
    let mut random = Rng::with_seed(11);
    for _ in 0..1000 {
        let mode = random_symbolic_mode(&mut random);
        let path = random.choice([&file, &directory]).unwrap();
        let start = random.u32(..0o10000);

        set_mode(path, start);
        // It exits with 1 where the umask kept a bit from changing.
        Command::new("chmod")
            .args(["--", &mode])
            .arg(path)
            .allow_exit_codes([1])
            .query()
            .unwrap();
        let expected = mode_of(path);

        set_mode(path, start);
        let result = with_mode(path, &mode);
        let case = format!("{mode} on {start:o} of {path:?}: {result}");
        assert!(!result.failed(), "{case}");
        assert_eq!(mode_of(path), expected, "{case}");
        assert_eq!(result.changed(), expected != start, "{case}");
    }
    // Or only root could remove it.
    set_mode(&directory, 0o700);
}

#[test]
fn numeric_modes_are_read_as_ansible_reads_them() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (mode, bits) in [("0640", 0o640), ("755", 0o755)] {
        with_mode(file.path(), mode);
        assert_eq!(mode_of(file.path()), bits);
    }
    for usual in [
        0o400, 0o440, 0o444, 0o500, 0o550, 0o555, 0o600, 0o640, 0o644, 0o660, 0o664, 0o700, 0o750,
        0o755, 0o775, 0o777, 0o1777, 0o2755,
    ] {
        let result = with_mode(file.path(), usual);
        assert_eq!(mode_of(file.path()), usual);
        assert!(result.warnings().is_empty(), "{result}");
    }
    for bad in json!(["0999", "u=q", "", "rw", 4755, -1, true])
        .as_list()
        .unwrap()
    {
        assert_fails(&with_mode(file.path(), bad.clone()), "mode must be octal");
    }
}

#[test]
fn a_file_behind_a_link_is_replaced_and_backed_up() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    fs::write(&real, "old\n").unwrap();
    set_mode(&real, 0o640);
    symlink("real", &link).unwrap();
    let file = File::new(&link)
        .content("new\n")
        .backup(true)
        .validate("grep -q 'n[e]w' %s");
    let result = scripted(move |ctx| file.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(result["diff"]["before"], json!("old\n"));
    assert_eq!(result["diff"]["after"], json!("new\n"));
    assert!(link.is_symlink());
    assert_eq!(text_of(&real), "new\n");
    assert_eq!(mode_of(&real), 0o640);

    let mut backups = entries_of(folder.path());
    backups.retain(|path| *path != real && *path != link);
    assert_eq!(backups.len(), 1, "{backups:?}");
    assert_eq!(text_of(&backups[0]), "old\n");
    assert_eq!(mode_of(&backups[0]), 0o640);
}

#[test]
fn rejected_content_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it's a %s");
    fs::write(&path, "old").unwrap();
    for (validate, message) in [
        ("false %s", "failed to validate"),
        ("true", "validate must contain %s"),
        ("'true %s", "unclosed quote"),
    ] {
        let file = File::new(&path)
            .content("new")
            .backup(true)
            .validate(validate);
        let result = scripted(move |ctx| file.ensure(ctx)).run();
        assert_fails(&result, message);
        assert!(!result.changed());
        assert_eq!(entries_of(folder.path()).len(), 1);
        assert_eq!(text_of(&path), "old");
    }
}

#[test]
fn only_a_regular_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("socket");
    UnixListener::bind(&socket).unwrap();
    let file = File::new(&socket).content("");
    let result = scripted(move |ctx| file.ensure(ctx)).run();
    assert_fails(&result, "not a regular file");
}

#[test]
fn binary_and_huge_diffs_are_summarised() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (content, summary) in [
        (
            vec![0; 3],
            "binary content differs, 0 bytes before and 3 after\n",
        ),
        (
            vec![b'a'; 200_000],
            "large content differs, 0 bytes before and 200000 after\n",
        ),
    ] {
        let file = File::new(file.path()).content(content);
        let result = scripted(move |ctx| file.ensure(ctx)).check();
        let diff = result["diff"]["prepared"].as_str().unwrap();
        assert!(diff.ends_with(summary), "{diff}");
    }
}

#[test]
fn directories_links_and_removal_converge() {
    let folder = tempfile::tempdir().unwrap();
    let [outer, inner, link] = ["a", "a/b", "link"].map(|name| folder.path().join(name));
    let directory = Directory::new(&inner).options(&FileOptions::new().mode("u=rwX,go=X"));
    let task = scripted(move |ctx| directory.ensure(ctx)).watch_dir(folder.path());
    assert!(task.assert_idempotent().changed());
    assert_eq!(mode_of(&outer), 0o711);
    assert_eq!(mode_of(&inner), 0o711);

    for target in ["elsewhere", "a"] {
        let wanted = Link::new(&link, target);
        let task = scripted(move |ctx| wanted.ensure(ctx)).watch_dir(folder.path());
        assert!(task.assert_idempotent().changed());
        assert_eq!(link.read_link().unwrap(), Path::new(target));
    }
    let over_directory = Link::new(&outer, "x");
    assert_fails(
        &scripted(move |ctx| over_directory.ensure(ctx)).run(),
        "a directory is there",
    );

    // Even with a slash at its end, the link goes and what it points to stays.
    scripted(move |ctx| files::remove_tree(ctx, link.join("")))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert!(inner.exists());
    let full = outer.clone();
    assert_fails(
        &scripted(move |ctx| files::remove(ctx, &full)).check(),
        "not empty",
    );
    scripted(move |ctx| files::remove_tree(ctx, &outer))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert!(entries_of(folder.path()).is_empty());
}

#[test]
fn missing_parents_neither_hide_a_file_nor_outlive_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kept"), "old").unwrap();
    for (path, validate, message) in [
        ("gone/../kept", None, "`..` after a directory"),
        ("a/b/new", Some("false %s"), "failed to validate"),
    ] {
        let file = File::new(folder.path().join(path))
            .content("new")
            .create_parents(true)
            .validate(validate);
        assert_fails(&scripted(move |ctx| file.ensure(ctx)).run(), message);
    }
    assert_eq!(entries_of(folder.path()).len(), 1);
    assert_eq!(text_of(&folder.path().join("kept")), "old");
}

#[test]
fn a_dry_run_counts_on_its_own_removals() {
    let folder = tempfile::tempdir().unwrap();
    let [directory, file] = ["directory", "file"].map(|name| folder.path().join(name));
    fs::create_dir(&directory).unwrap();
    fs::write(directory.join("inside"), "").unwrap();
    fs::write(&file, "").unwrap();
    let task = scripted(move |ctx| {
        files::remove(ctx, directory.join("../directory/inside"))?;
        files::remove(ctx, &directory)?;
        if !file.is_symlink() {
            files::remove(ctx, &file)?;
        }
        Link::new(&file, "elsewhere").ensure(ctx)
    });
    assert!(task.watch_dir(folder.path()).assert_idempotent().changed());
}

#[test]
fn a_new_directory_keeps_the_set_group_id_bit_that_it_inherits() {
    let folder = tempfile::tempdir().unwrap();
    set_mode(folder.path(), 0o2775);
    let path = folder.path().join("new");
    let directory = Directory::new(&path).options(&FileOptions::new().mode("u=rwx,g=rwx,o="));
    scripted(move |ctx| directory.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(mode_of(&path), 0o2770);
}

#[test]
fn a_mode_that_lacks_its_leading_zero_fails() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for number in [400, 604, 644, 660, 755, 2775] {
        let result = with_mode(file.path(), number);
        assert_fails(&result, &format!("mode {number} is a decimal number"));
        assert_contains(result.msg(), &format!("Write '0{number}', in quotes"));
        assert_eq!(mode_of(file.path()), 0o600);
    }
}

#[test]
fn a_replaced_file_keeps_its_flags() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let chattr = Command::new("chattr").arg("+dA").arg(file.path());
    if chattr.query().is_err() && skip_for_want_of("chattr, and a file system with flags") {
        return;
    }
    let lsattr = Command::new("lsattr").arg(file.path());
    let before = lsattr.query().unwrap();

    let wanted = File::new(file.path()).content("new");
    scripted(move |ctx| wanted.ensure(ctx))
        .watch(|| text_of(file.path()))
        .assert_idempotent();
    assert_eq!(lsattr.query().unwrap().stdout(), before.stdout());
}
