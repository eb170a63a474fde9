use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::Path;

use ansible_module_core::Value;
use ansible_module_core::command::Command;
use ansible_module_core::files::{self, Directory, File, FileOptions, Link};
use ansible_module_core::testing::TaskResult;

use crate::{assert_fails, scripted};

fn mode_of(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o7777
}

fn with_mode(path: &Path, mode: impl Into<Value>) -> TaskResult {
    let (path, options) = (path.to_owned(), FileOptions::new().mode(mode));
    scripted(move |ctx| {
        if path.is_dir() {
            Directory::new(&path).options(&options).ensure(ctx)
        } else {
            File::new(&path).options(&options).ensure(ctx)
        }
    })
    .run()
}

#[test]
fn symbolic_modes_agree_with_chmod() {
    let folder = tempfile::tempdir().unwrap();
    let [file, directory] = ["file", "directory"].map(|name| folder.path().join(name));
    fs::write(&file, "").unwrap();
    fs::create_dir(&directory).unwrap();
    let mut random = fastrand::Rng::with_seed(11);
    let letters = |random: &mut fastrand::Rng, alphabet: &str| {
        String::from_iter(alphabet.chars().filter(|_| random.u8(..3) == 0))
    };
    for _ in 0..1000 {
        let action = |random: &mut fastrand::Rng| {
            let permissions = if random.u8(..5) == 0 {
                random.choice(["u", "g", "o"]).unwrap().into()
            } else {
                letters(random, "rwxXst")
            };
            format!("{}{permissions}", random.choice(['+', '-', '=']).unwrap())
        };
        let clause = |random: &mut fastrand::Rng| {
            letters(random, "ugoa")
                + &String::from_iter((0..random.u8(1..3)).map(|_| action(random)))
        };
        let mode = Vec::from_iter((0..random.u8(1..4)).map(|_| clause(&mut random))).join(",");
        let (path, start) = (
            random.choice([&file, &directory]).unwrap(),
            random.u32(..0o10000),
        );

        fs::set_permissions(path, Permissions::from_mode(start)).unwrap();
        // It exits with 1 where the umask kept a bit from changing.
        Command::new("chmod")
            .args(["--", &mode])
            .arg(path)
            .allow_exit_codes([1])
            .query()
            .unwrap();
        let expected = mode_of(path);
        fs::set_permissions(path, Permissions::from_mode(start)).unwrap();
        let result = with_mode(path, &mode);
        assert_eq!(
            (mode_of(path), result.changed()),
            (expected, expected != start),
            "{mode} on {start:o} of {path:?}: {result}"
        );
    }
    fs::set_permissions(directory, Permissions::from_mode(0o700)).unwrap();
}

#[test]
fn numeric_modes_are_read_as_ansible_reads_them() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (mode, bits, warns) in [
        ("0640".into(), 0o640, false),
        ("755".into(), 0o755, false),
        (Value::Int(644), 644, true),
        (Value::Int(400), 400, true),
    ] {
        assert_eq!(
            (
                !with_mode(file.path(), mode).warnings().is_empty(),
                mode_of(file.path())
            ),
            (warns, bits)
        );
    }
    for usual in [
        0o400, 0o440, 0o444, 0o500, 0o550, 0o555, 0o600, 0o640, 0o644, 0o660, 0o664, 0o700, 0o750,
        0o755, 0o775, 0o777, 0o1777, 0o2755,
    ] {
        assert!(
            with_mode(file.path(), usual).warnings().is_empty(),
            "{usual:o}"
        );
    }
    for bad in [
        "0999".into(),
        "u=q".into(),
        "".into(),
        "rw".into(),
        Value::Int(4755),
        Value::Int(-1),
        Value::Bool(true),
    ] {
        assert_fails(&with_mode(file.path(), bad), "mode must be octal");
    }
}

#[test]
fn a_file_behind_a_link_is_replaced_and_backed_up() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    fs::write(&real, "old\n").unwrap();
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink("real", &link).unwrap();
    let file = File::new(&link)
        .content("new\n")
        .backup(true)
        .validate("grep -q 'n[e]w' %s");
    let result = scripted(move |ctx| file.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(
        [&result["diff"]["before"], &result["diff"]["after"]],
        [&"old\n".into(), &"new\n".into()]
    );
    assert_eq!(
        (
            link.is_symlink(),
            fs::read_to_string(&real).unwrap().as_str(),
            mode_of(&real)
        ),
        (true, "new\n", 0o640)
    );
    let others = Vec::from_iter(
        folder
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| ![&real, &link].contains(&path)),
    );
    let [backup] = &others[..] else {
        panic!("{others:?}")
    };
    assert_eq!(
        (
            fs::read_to_string(backup).unwrap().as_str(),
            mode_of(backup)
        ),
        ("old\n", 0o640)
    );
}

#[test]
fn refused_content_changes_nothing() {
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
        assert_eq!(
            (
                result.changed(),
                folder.path().read_dir().unwrap().count(),
                fs::read(&path).unwrap()
            ),
            (false, 1, b"old".into())
        );
    }
    assert_fails(
        &scripted(|ctx| File::new("/dev/null").content("").ensure(ctx)).run(),
        "not a regular file",
    );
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
        assert!(
            scripted(move |ctx| file.ensure(ctx)).check()["diff"]["prepared"]
                .as_str()
                .unwrap()
                .ends_with(summary)
        );
    }
}

#[test]
fn directories_links_and_removal_converge() {
    let folder = tempfile::tempdir().unwrap();
    let [outer, inner, link] = ["a", "a/b", "link"].map(|name| folder.path().join(name));
    let directory = Directory::new(&inner).options(&FileOptions::new().mode("u=rwX,go=X"));
    assert!(
        scripted(move |ctx| directory.ensure(ctx))
            .watch_dir(folder.path())
            .assert_idempotent()
            .changed()
    );
    assert_eq!([mode_of(&outer), mode_of(&inner)], [0o711; 2]);
    for target in ["elsewhere", "a"] {
        let wanted = Link::new(&link, target);
        assert!(
            scripted(move |ctx| wanted.ensure(ctx))
                .watch_dir(folder.path())
                .assert_idempotent()
                .changed()
        );
        assert_eq!(link.read_link().unwrap(), Path::new(target));
    }
    let over_directory = Link::new(&outer, "x");
    assert_fails(
        &scripted(move |ctx| over_directory.ensure(ctx)).run(),
        "a directory is there",
    );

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
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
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
    assert_eq!(
        (
            folder.path().read_dir().unwrap().count(),
            fs::read(folder.path().join("kept")).unwrap()
        ),
        (1, b"old".into())
    );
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
    fs::set_permissions(folder.path(), Permissions::from_mode(0o2775)).unwrap();
    let path = folder.path().join("new");
    let directory = Directory::new(&path).options(&FileOptions::new().mode("u=rwx,g=rwx,o="));
    scripted(move |ctx| directory.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(mode_of(&path), 0o2770);
}

#[test]
fn a_decimal_mode_warns_also_where_others_have_more_than_the_group() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(
        with_mode(file.path(), 604)
            .to_string()
            .contains("mode 604 is a decimal number")
    );
}
