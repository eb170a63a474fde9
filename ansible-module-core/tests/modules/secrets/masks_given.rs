//! A mask that is given in place of a secret fails the task before any change.

use ansible_module_core::ControllerFile;
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};

use crate::assert_fails;

#[derive(ModuleArgs)]
struct User {
    /// Text.
    #[arg(no_log)]
    pin: String,
}

/// Store what it is given.
#[derive(ModuleArgs)]
#[module(name = "store", check_mode)]
struct Store {
    /// Text.
    token: Option<Secret<String>>,
    /// Text.
    users: Option<Vec<User>>,
    /// Text.
    key: Option<Secret<ControllerFile>>,
    /// Text.
    texts: Option<Vec<String>>,
}

impl Module for Store {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        ctx.change("store it", |_| Ok(()))?;
        Ok(())
    }
}

#[track_caller]
fn assert_refused(result: &TaskResult, subject: &str) {
    assert_fails(result, &format!("{subject} holds a mask"));
    assert!(!result.changed());
}

fn store(arguments: Value) -> TaskResult {
    Task::<Store>::new(arguments).run()
}

#[test]
fn a_mask_is_refused_as_a_secret() {
    for mask in [
        "********",
        "********\n",
        "Bearer ********",
        "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER",
        "user: app\ntoken: VALUE_SPECIFIED_IN_NO_LOG_PARAMETER\n",
        "$REDACTED$",
        "NOT_LOGGING_PARAMETER",
        "NOT_LOGGING_PASSWORD",
        "<secret 1>",
        "<hidden 12>",
    ] {
        assert_refused(&store(json!({"token": mask})), "the option token");
        let users = json!({"users": [{"pin": "1234"}, {"pin": mask}]});
        assert_refused(&store(users), "the option users");
    }
}

#[test]
fn a_mask_is_refused_as_a_urls_password_or_a_whole_value() {
    for text in [
        "https://bob:********@example.com/a.git",
        "https://bob:%2A%2A%2A%2A%2A%2A%2A%2A@example.com/a.git",
        "clone https://bob:$REDACTED$@example.com/a.git",
        "https://bob:VALUE_SPECIFIED_IN_NO_LOG_PARAMETER@example.com/a.git",
        "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER",
    ] {
        assert_refused(&store(json!({"texts": ["a", text]})), "the option texts");
    }
}

#[test]
fn a_mask_is_refused_as_a_secret_files_content() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER\n").unwrap();
    assert_refused(
        &store(json!({"key": file.path()})),
        "a secret file or option",
    );
}

#[test]
fn asterisks_in_ordinary_text_are_no_mask() {
    for arguments in [
        json!({"texts": ["********", "# ********", "https://bob:hunter2@example.com/********"]}),
        json!({"token": "# ********\npassword = hunter2\n"}),
        json!({"token": "a*******b*********c"}),
        json!({"token": "<secret word>"}),
    ] {
        let result = store(arguments);
        assert!(!result.failed(), "{result}");
        assert!(result.warnings().is_empty(), "{result}");
    }
}
