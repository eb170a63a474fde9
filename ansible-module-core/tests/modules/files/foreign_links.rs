//! Symbolic links that another user owns.

use std::fs;
use std::os::unix::fs::{MetadataExt, lchown, symlink};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ansible_module_core::files::{self, Algorithm, Directory, File, FileOptions, Link};
use ansible_module_core::prelude::*;
use tempfile::TempDir;

use super::{entries_of, text_of};
use crate::{assert_fails, lacks_root, scripted};

const ANN: u32 = 12345;

/// Root's `etc/conf`, and Ann's `home` with her `own/conf` in it.
fn machine() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for directory in ["etc", "home/own"] {
        let directory = folder.path().join(directory);
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join("conf"), "old").unwrap();
    }
    for name in ["home", "home/own", "home/own/conf"] {
        lchown(folder.path().join(name), Some(ANN), None).unwrap();
    }
    folder
}

fn link(folder: &TempDir, owner: u32, name: &str, target: &str) -> PathBuf {
    let path = folder.path().join("home").join(name);
    symlink(target, &path).unwrap();
    lchown(&path, Some(owner), None).unwrap();
    path
}

fn write(ctx: &mut Context, path: &Path) -> Result<()> {
    File::new(path).content("new").ensure(ctx).map(drop)
}

fn give_to_ann(path: &Path) -> Directory {
    Directory::new(path).options(&FileOptions::new().owner(ANN.to_string()))
}

#[test]
fn a_users_link_to_what_is_not_hers_is_refused_by_every_call() {
    if lacks_root() {
        return;
    }
    type Call = fn(&mut Context, &Path) -> Result<()>;
    let calls: [(&str, Call); 14] = [
        ("../etc/conf", write),
        ("../etc/missing", write),
        ("roots", write),
        ("../etc", |ctx, link| write(ctx, &link.join("conf"))),
        ("../etc", |ctx, link| {
            give_to_ann(link).ensure(ctx).map(drop)
        }),
        ("../etc", |ctx, link| {
            Directory::new(link.join("a/b")).ensure(ctx).map(drop)
        }),
        ("../etc", |ctx, link| {
            let tree = give_to_ann(link.parent().unwrap()).recurse(true);
            tree.follow_in_tree(true).ensure(ctx).map(drop)
        }),
        ("../etc", |ctx, link| {
            files::remove(ctx, link.join("conf")).map(drop)
        }),
        ("../etc", |ctx, link| {
            Link::new(link.join("new"), "conf").ensure(ctx).map(drop)
        }),
        ("../etc/conf", |ctx, link| {
            let hard = Link::hard(link.with_file_name("new"), link);
            hard.ensure(ctx).map(drop)
        }),
        ("../etc/conf", |ctx, link| {
            let copy = File::new(link.with_file_name("new")).source(link);
            copy.ensure(ctx).map(drop)
        }),
        ("../etc/conf", |ctx, link| {
            files::current_content(ctx, link).map(drop)
        }),
        ("../etc/conf", |_, link| files::read(link).map(drop)),
        ("../etc/conf", |_, link| {
            files::checksum(link, Algorithm::Sha256).map(drop)
        }),
    ];
    for (target, call) in calls {
        let folder = machine();
        link(&folder, 0, "roots", "../etc/conf");
        let path = link(&folder, ANN, "anns", target);
        let message = format!("the symbolic link {} belongs to {ANN}", path.display());

        let task = scripted(move |ctx| call(ctx, &path));
        assert_fails(&task.check(), &message);
        assert_fails(&task.run(), &message);

        let etc = folder.path().join("etc");
        assert_eq!(entries_of(&etc), [etc.join("conf")]);
        assert_eq!(text_of(&etc.join("conf")), "old");
        assert_eq!(etc.metadata().unwrap().uid(), 0);
    }
}

#[test]
fn a_users_link_is_refused_behind_one_of_roots() {
    if lacks_root() {
        return;
    }
    let folder = machine();
    link(&folder, ANN, "anns", "../etc");
    let path = link(&folder, 0, "roots", "anns/conf");
    let result = scripted(move |ctx| write(ctx, &path)).run();
    assert_fails(&result, "home/anns belongs to");
}

#[test]
fn roots_link_and_a_users_link_to_her_own_are_followed() {
    if lacks_root() {
        return;
    }
    for (owner, target, rest, written) in [
        (0, "../etc", "link/conf", "etc/conf"),
        (0, "own/conf", "link", "home/own/conf"),
        (ANN, "own/conf", "link", "home/own/conf"),
        (ANN, "own", "link/new", "home/own/new"),
        (ANN, ".", "link/new", "home/new"),
    ] {
        let folder = machine();
        let path = link(&folder, owner, "link", target).with_file_name(rest);
        scripted(move |ctx| write(ctx, &path))
            .watch_dir(folder.path())
            .assert_idempotent();
        assert_eq!(text_of(&folder.path().join(written)), "new");
    }
}

#[test]
fn a_users_link_can_lead_to_a_new_file_in_her_folder() {
    if lacks_root() {
        return;
    }
    let folder = machine();
    let path = link(&folder, ANN, "link", "own/new");
    let hers = FileOptions::new().owner(ANN.to_string());
    let file = File::new(path).content("new").options(&hers);
    scripted(move |ctx| file.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(text_of(&folder.path().join("home/own/new")), "new");
}

#[test]
fn a_users_link_can_itself_be_replaced_or_removed() {
    if lacks_root() {
        return;
    }
    let folder = machine();
    let replaced = link(&folder, ANN, "replaced", "../etc/conf");
    let removed = link(&folder, ANN, "removed", "../etc");
    scripted(move |ctx| {
        let file = File::new(&replaced).content("new").backup(true);
        file.follow(false).ensure(ctx)?;
        files::remove_tree(ctx, &removed)
    })
    .watch_dir(folder.path())
    .assert_idempotent();
    assert_eq!(text_of(&folder.path().join("etc/conf")), "old");
    // No backup has brought root's content into her folder.
    assert_eq!(entries_of(&folder.path().join("home")).len(), 2);
}

#[test]
fn a_tree_with_its_owners_links_can_change_hands() {
    if lacks_root() {
        return;
    }
    let folder = machine();
    let last = link(&folder, ANN, "the last", "own/conf");
    link(&folder, ANN, "a first", "own");
    let tree = Directory::new(folder.path().join("home"))
        .options(&FileOptions::new().owner("23456"))
        .recurse(true)
        .follow_in_tree(true);
    scripted(move |ctx| tree.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(last.metadata().unwrap().uid(), 23456);
}

#[test]
fn a_link_that_appears_in_the_middle_of_a_call_is_not_followed() {
    if lacks_root() {
        return;
    }
    let folder = machine();
    let anns = link(&folder, ANN, "anns", "../etc");
    let [own, aside, roots] =
        ["home/own", "home/aside", "etc/conf"].map(|name| folder.path().join(name));
    let state = || {
        let metadata = roots.metadata().unwrap();
        (text_of(&roots), metadata.uid(), metadata.mode())
    };
    let before = state();

    let conf = own.join("conf");
    let task = scripted(move |ctx| {
        let options = FileOptions::new().owner(ANN.to_string()).mode("0666");
        File::new(&conf).options(&options).ensure(ctx)?;
        files::remove(ctx, &conf)?;
        write(ctx, &conf)
    });
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                for (from, to) in [(&own, &aside), (&anns, &own), (&own, &anns)] {
                    fs::rename(from, to).unwrap();
                    std::thread::yield_now();
                }
                fs::write(aside.join("conf"), "hers").unwrap();
                fs::rename(&aside, &own).unwrap();
                std::thread::sleep(Duration::from_micros(200));
            }
        });
        // Many of these fail, as they should.
        for _ in 0..1000 {
            task.run();
        }
        is_done.store(true, Ordering::Relaxed);
    });
    assert_eq!(entries_of(roots.parent().unwrap()), [roots.as_path()]);
    assert_eq!(state(), before);
}
