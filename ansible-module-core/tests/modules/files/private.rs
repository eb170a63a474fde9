//! Content with a secret in it: who can read the file, and what its diff shows.

use std::fs;
use std::path::PathBuf;

use ansible_module_core::files::{File, FileOptions};
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

use super::{mode_of, set_mode};
use crate::scripted;

#[test]
fn a_new_file_with_a_secret_is_private_unless_a_mode_says_otherwise() {
    let folder = tempfile::tempdir().unwrap();
    let existing = folder.path().join("existing");
    fs::write(&existing, "").unwrap();
    let usual = mode_of(&existing);

    for (name, content, mode, expected) in [
        ("secret", "password=Pw-12345", None, 0o600),
        ("url", "db=postgres://app:other@db/app", None, 0o600),
        ("relative", "password=Pw-12345", Some("u+x"), 0o700),
        ("shared", "password=Pw-12345", Some("0640"), 0o640),
        ("plain", "port=80", None, usual),
        ("existing", "password=Pw-12345", None, usual),
    ] {
        let path = folder.path().join(name);
        let options = FileOptions::new().mode(mode);
        let file = File::new(&path).content(content).options(&options);
        scripted(move |ctx| {
            ctx.secret("Pw-12345".to_owned());
            file.ensure(ctx)
        })
        .watch_dir(folder.path())
        .assert_idempotent();
        assert_eq!(mode_of(&path), expected, "{name}");
    }
}

#[test]
fn a_new_copy_of_a_private_file_is_private() {
    let folder = tempfile::tempdir().unwrap();
    let [key, copy] = ["key", "copy"].map(|name| folder.path().join(name));
    fs::write(&key, "key").unwrap();
    set_mode(&key, 0o400);
    let file = File::new(&copy).source(key);
    scripted(move |ctx| file.ensure(ctx))
        .watch_dir(folder.path())
        .assert_idempotent();
    assert_eq!(mode_of(&copy), 0o600);
}

#[test]
fn a_diff_hides_the_old_lines_that_a_secret_may_have_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (old, new, shown) in [
        (
            "user=app\npassword=Old-98765\nport=80\n",
            "user=app\npassword=Pw-12345\nport=80\n",
            "user=app\n<hidden>\nport=80\n",
        ),
        ("a=Pw-12345 b=Old-98765", "a=Pw-12345 b=", "<hidden>"),
        (
            "a=Pw-12345\nb\n",
            "a=Pw-12345\n",
            "a=<secret 1>\n<hidden>\n",
        ),
        ("port=80\n", "port=81\n", "port=80\n"),
    ] {
        fs::write(&file, old).unwrap();
        let wanted = File::new(file.path()).content(new);
        let result = scripted(move |ctx| {
            wanted.ensure(ctx)?;
            // Even one that is learnt afterwards counts.
            Ok(ctx.secret("Pw-12345".to_owned()))
        })
        .watch(|| fs::read(&file).unwrap())
        .assert_idempotent();
        assert_eq!(result["diff"]["before"], json!(shown));
    }
}

#[test]
fn converge_hides_the_old_value_that_a_secret_replaces() {
    let result = scripted(|ctx| {
        ctx.secret("Pw-12345".to_owned());
        let old = json!({"port": 80, "login": {"password": "Old-98765"}, "keys": ["a", "Old-1"]});
        let new = json!({"port": 81, "login": {"password": "Pw-12345"}, "keys": ["Pw-12345", "a"]});
        ctx.converge(&old, &new, |_| Ok(()))
    })
    .run();
    assert_eq!(
        result["diff"]["before"],
        json!({"port": 80, "login": {"password": "<hidden>"}, "keys": ["a", "<hidden>"]})
    );
}

/// Write a key.
#[derive(ModuleArgs)]
#[module(name = "without_diff", check_mode, diff_mode(none))]
struct WithoutDiff {
    /// Where.
    path: PathBuf,
}

impl Module for WithoutDiff {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        File::new(self.path).content("key").ensure(ctx)?;
        Ok(())
    }
}

#[test]
fn a_module_that_declares_no_diff_gives_none() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let result = Task::<WithoutDiff>::new(json!({"path": file.path()}))
        .watch(|| fs::read(&file).unwrap())
        .assert_idempotent();
    assert!(result.changed());
    assert!(result["diff"].is_null(), "{result}");
}

#[test]
fn one_file_can_turn_its_diff_off() {
    let folder = tempfile::tempdir().unwrap();
    let [quiet, shown] = ["quiet", "shown"].map(|name| folder.path().join(name));
    let result = scripted(move |ctx| {
        File::new(&quiet).content("key").diff(false).ensure(ctx)?;
        File::new(&shown).content("text").ensure(ctx)
    })
    .watch_dir(folder.path())
    .assert_idempotent();
    assert_eq!(result["diff"]["after"], json!("text"));
}

#[test]
fn a_diff_hides_the_credentials_that_only_the_file_knows() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let readable =
        "passwd: files\nPasswordAuthentication=no\nuse_token: true\ntoken_ttl=60\npassword=\n";
    for (old, new, before, after) in [
        (
            "db_password=Old-1\nport=80\n",
            "db_password=Old-1\nport=81\n",
            "db_password=<hidden 1>\nport=80\n",
            "db_password=<hidden 1>\nport=81\n",
        ),
        ("export API_KEY='a b'", "", "export API_KEY=<hidden 1>", ""),
        (
            "  \"app.clientSecret\": \"Old-1\"\r\n",
            "  \"app.clientSecret\": \"New-2\"\r\n",
            "  \"app.clientSecret\": <hidden 1>\r\n",
            "  \"app.clientSecret\": <hidden 2>\r\n",
        ),
        (
            "token = Old-1\n",
            "password = Pw-12345\ntoken = Old-1\n",
            "token = <hidden 1>\n",
            "password = <secret 1>\ntoken = <hidden 1>\n",
        ),
        (
            "",
            "-----BEGIN EC PRIVATE KEY-----\nMHcC\n-----END EC PRIVATE KEY-----\nrest\n",
            "",
            "-----BEGIN EC PRIVATE KEY-----\n<hidden 1>\n-----END EC PRIVATE KEY-----\nrest\n",
        ),
        ("", readable, "", readable),
    ] {
        fs::write(&file, old).unwrap();
        let wanted = File::new(file.path()).content(new);
        let result = scripted(move |ctx| {
            ctx.secret("Pw-12345".to_owned());
            wanted.ensure(ctx)
        })
        .watch(|| fs::read(&file).unwrap())
        .assert_idempotent();
        assert_eq!(result["diff"]["before"], json!(before));
        assert_eq!(result["diff"]["after"], json!(after));
        assert_eq!(fs::read_to_string(&file).unwrap(), new);
    }
}
