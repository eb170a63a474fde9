//! The test kit runs a module in the sandbox if the module asks for it, and leaves the test itself free.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use ansible_module_core::command::Command;
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

/// Write a file without a permit.
#[derive(ModuleArgs)]
#[module(name = "careless", check_mode, sandbox(writable = "~/allowed"))]
struct Careless {
    /// The file.
    path: PathBuf,
    /// Keeps the module from being `Send`.
    note: Option<Note>,
}

struct Note(Rc<str>);

impl ansible_module_core::CustomArg for Note {
    type Base = String;

    fn from_base(text: String) -> Result<Self> {
        Ok(Self(text.into()))
    }

    fn to_base(&self) -> String {
        self.0.to_string()
    }
}

impl Module for Careless {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Ok(std::fs::write(self.path, "text")?)
    }
}

/// Whether the test must be skipped for want of a kernel that can give the sandbox. CI must have one.
fn lacks_sandbox() -> bool {
    let task = Task::<Careless>::new(json!({"path": "/dev/null"}));
    let result = task.sandbox(true).check();
    if !result.msg().contains("cannot give the sandbox") {
        return false;
    }
    assert!(std::env::var_os("CI").is_none(), "{result}");
    // The test harness would swallow what `eprintln!` prints.
    let mut stderr = std::io::stderr();
    writeln!(stderr, "skipped: {}", result.msg()).unwrap();
    true
}

#[test]
fn a_stray_write_is_caught_without_a_watcher() {
    if lacks_sandbox() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let arguments = json!({"path": folder.path().join("file")});
    let panic = std::panic::catch_unwind(|| {
        Task::<Careless>::new(arguments)
            .allow_unwatched()
            .assert_idempotent()
    });
    let reason = panic.unwrap_err().downcast::<String>().unwrap();
    assert!(
        reason.contains("a dry run or a read-only module may not write"),
        "{reason}"
    );
}

#[test]
fn a_test_can_turn_the_sandbox_off() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let task = Task::<Careless>::new(json!({"path": path}));
    assert!(!task.sandbox(false).check().failed());
    assert!(path.exists());
}

#[test]
fn only_the_dry_run_is_restricted_even_in_parallel() {
    if lacks_sandbox() {
        return;
    }
    let attempt = || {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let task = Task::<Careless>::new(json!({"path": path}));

        assert!(
            task.check()
                .msg()
                .starts_with("Permission denied (os error 13). This ran in the sandbox")
        );
        assert!(!path.exists());
        assert!(!task.run().failed());
        folder.close().unwrap();
    };
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(attempt);
        }
    });
}

#[test]
fn a_writable_path_follows_the_tasks_home() {
    if lacks_sandbox() {
        return;
    }
    let home = tempfile::tempdir().unwrap();
    let check = |path: &str| {
        let task = Task::<Careless>::new(json!({"path": path}));
        task.env("HOME", home.path().to_str().unwrap()).check()
    };
    assert!(!check("~/allowed").failed());
    assert!(check("~/other").failed());
}

#[test]
fn another_failure_keeps_its_message() {
    let result = Task::<Careless>::new(json!({})).check();
    assert_eq!(result.msg(), "missing required arguments: path");
}

/// Use the scratch directory, and perhaps break the promise to change nothing.
#[derive(ModuleArgs)]
#[module(name = "survey", read_only, sandbox)]
struct Survey {
    /// Whether to report a change.
    #[arg(default = false)]
    change: bool,
}

impl Module for Survey {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let scratch = ctx.scratch_dir()?.to_owned();
        // This sets the copy's mode too.
        std::fs::copy("/etc/passwd", scratch.join("passwd"))?;
        let temporary = Command::new("mktemp").query()?;
        assert!(temporary.stdout().starts_with(scratch.to_str().unwrap()));
        ctx.set_fact("scratch", scratch);

        if self.change {
            ctx.change("restart", |_| Ok(()))?;
        }
        Ok(())
    }
}

#[test]
fn the_scratch_directory_is_writable_and_is_removed() {
    let result = Task::<Survey>::new(json!({}))
        .allow_unwatched()
        .assert_idempotent();
    let scratch = result["ansible_facts"]["scratch"].as_str().unwrap();
    assert!(!std::fs::exists(scratch).unwrap());
}

#[test]
#[should_panic(expected = "survey is declared `read_only`")]
fn a_read_only_module_must_not_report_a_change() {
    Task::<Survey>::new(json!({"change": true}))
        .allow_unwatched()
        .assert_idempotent();
}
