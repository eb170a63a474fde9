//! Sources, destinations, times and links, beyond what the comparison with Ansible's modules shows.

use std::fs;
use std::os::unix::fs::symlink;
use std::time::{Duration, UNIX_EPOCH};

use ansible_module_core::files::{self, Algorithm, Directory, File, FileOptions, Link};
use ansible_module_core::testing::json;

use super::{entries_of, mode_of, set_mode, text_of};
use crate::{assert_fails, scripted};

#[test]
fn a_final_slash_does_not_hide_a_link() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("real")).unwrap();
    symlink("real", folder.path().join("name")).unwrap();
    for (target, changed) in [("real", false), ("other", true)] {
        let link = Link::new(folder.path().join("name/"), target);
        let task = scripted(move |ctx| link.ensure(ctx)).watch_dir(folder.path());
        assert_eq!(task.assert_idempotent().changed(), changed);
    }
}

#[test]
fn a_validator_sees_the_extension_of_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.service");
    symlink("real", &path).unwrap();
    let file = File::new(&path)
        .content("new")
        .validate("sh -c 'case $0 in *.service) ;; *) exit 1 ;; esac' %s");
    scripted(move |ctx| file.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(text_of(&path), "new");
}

#[test]
fn a_name_cannot_lead_out_of_its_directory() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    let absolute = folder.path().join("outside");
    for name in ["../outside", absolute.to_str().unwrap(), "..", "", "a/"] {
        let file = File::new(&inner).content("").name_in_directory(name);
        let result = scripted(move |ctx| file.ensure(ctx)).run();
        assert_fails(&result, "is not a name for a file");
    }
    assert_eq!(entries_of(folder.path()).len(), 1);
    assert!(entries_of(&inner).is_empty());
}

#[test]
fn comparing_a_file_leaves_its_access_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let time = UNIX_EPOCH + Duration::new(1_000_000_000, 0);
    let file = File::new(&path)
        .content("text")
        .validate("grep -q text %s")
        .modified(time)
        .accessed(time);
    // `watch_dir` would read the file, and so change its access time.
    scripted(move |ctx| file.ensure(ctx))
        .watch(|| path.metadata().ok())
        .assert_idempotent();
    let metadata = path.metadata().unwrap();
    assert_eq!(metadata.modified().unwrap(), time);
    assert_eq!(metadata.accessed().unwrap(), time);
}

#[test]
fn an_author_can_intercept_the_mode_preserve() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let options = FileOptions::new().mode("preserve").owner("a").group("b");
    assert!(options.preserves_mode());
    assert_eq!(options.get_mode(), Some(&json!("preserve")));
    assert_eq!(options.get_owner(), Some("a"));
    assert_eq!(options.get_group(), Some("b"));

    let without_source = File::new(file.path()).options(&FileOptions::new().mode("preserve"));
    let result = scripted(move |ctx| without_source.ensure(ctx)).run();
    assert_fails(&result, "needs a source file");
}

#[test]
fn a_tree_is_left_through_a_link_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let [tree, outside] = ["tree", "outside"].map(|name| folder.path().join(name));
    fs::create_dir(&tree).unwrap();
    fs::write(&outside, "").unwrap();
    set_mode(&outside, 0o600);
    symlink("../outside", tree.join("out")).unwrap();
    symlink(".", tree.join("circle")).unwrap();

    for (follow, mode) in [(false, 0o600), (true, 0o750)] {
        let directory = Directory::new(&tree)
            .options(&FileOptions::new().mode("0750"))
            .recurse(true)
            .follow_in_tree(follow);
        scripted(move |ctx| directory.ensure(ctx))
            .watch_dir(folder.path())
            .assert_idempotent();
        assert_eq!(mode_of(&outside), mode);
    }
}

#[test]
fn a_path_without_a_name_is_not_removed() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("a/b")).unwrap();
    let path = folder.path().join("a/b/..");
    let result = scripted(move |ctx| files::remove_tree(ctx, &path)).run();
    assert_fails(&result, "does not end in a name");
    assert!(folder.path().join("a/b").exists());
}

#[test]
fn only_a_regular_file_has_a_digest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    assert_eq!(files::checksum(&path, Algorithm::Sha1).unwrap(), None);
    assert!(files::checksum("/dev/zero", Algorithm::Sha1).is_err());

    // The published example that spans many blocks.
    fs::write(&path, "a".repeat(1_000_000)).unwrap();
    let digest = files::checksum(&path, Algorithm::Sha1).unwrap().unwrap();
    assert_eq!(digest.hex(), "34aa973cd4c4daa4f61eeb2bdbad27316534016f");
}
