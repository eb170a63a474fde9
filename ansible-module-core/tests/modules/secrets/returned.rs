//! A returned secret is whole, or the task fails. `tests/ansible/test_returned_secrets.py` has Ansible's side.

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};

const MARK: &str = "__ansible_rust_hidden";
const DSN: &str = "postgres://app:Pw-12345@db/app";

/// Return a value.
#[derive(ModuleArgs)]
#[module(name = "issue", check_mode)]
struct Issue {
    /// What to return.
    value: Value,
    /// What to treat as a secret from a server.
    learn: Option<Value>,
    /// An option's own secret.
    #[arg(rename = "password")]
    _password: Option<Secret<String>>,
    /// Whether to fail at the end.
    #[arg(default = false)]
    fail: bool,
}

#[derive(ModuleOutput)]
struct Issued {
    /// The value.
    value: Value,
}

impl Module for Issue {
    type Output = Issued;

    fn run(self, ctx: &mut Context) -> Result<Issued> {
        ctx.change("issue it", |permit| Ok(permit.secret(self.learn)))?;
        ctx.set_fact("issued", &self.value);
        let output = Issued { value: self.value };
        if self.fail {
            ctx.keep_output(&output);
            return Err(Error::msg(format!("cannot store {}", output.value)));
        }
        Ok(output)
    }
}

/// Runs as under 2.19, with what the launcher says of returned secrets.
fn issue(launcher_says: Option<&str>, arguments: Value) -> TaskResult {
    let mut arguments = arguments.as_dict().unwrap().clone();
    arguments.insert("_ansible_version", "2.19.0");
    arguments.insert("_ansible_rust_hiding", launcher_says);
    Task::<Issue>::new(arguments).run()
}

#[test]
fn a_learnt_secret_and_a_urls_password_are_whole_and_marked() {
    for (arguments, secret) in [
        (json!({"value": "s.t0ken", "learn": "s.t0ken"}), "s.t0ken"),
        (
            json!({"value": {"s.t0ken": 1}, "learn": "s.t0ken"}),
            "s.t0ken",
        ),
        (json!({"value": [914_207], "learn": 914_207}), "914207"),
        (json!({"value": DSN}), "Pw-12345"),
        // An option's short secret is inside the other by chance.
        (json!({"value": DSN, "password": "234"}), "Pw-12345"),
        (
            json!({"value": "s.t0ken", "learn": "s.t0ken", "password": "0"}),
            "s.t0ken",
        ),
        (
            json!({"value": 914_207, "learn": 914_207, "password": "42"}),
            "914207",
        ),
    ] {
        let result = issue(Some("possible"), arguments.clone());
        assert_eq!(result["value"], arguments["value"], "{result}");
        assert_eq!(result["ansible_facts"]["issued"], arguments["value"]);
        assert_eq!(result[MARK], json!([secret]), "{result}");
        assert!(result.to_string().starts_with(&format!("{{\"{MARK}\"")));
    }
}

#[test]
fn a_failed_task_keeps_its_secret_whole_and_masks_its_message() {
    let arguments = json!({"value": "s.t0ken", "learn": "s.t0ken", "fail": true});
    let result = issue(Some("possible"), arguments);
    assert_eq!(result["value"], json!("s.t0ken"));
    assert_eq!(result[MARK], json!(["s.t0ken"]));
    assert_eq!(result.msg(), "cannot store \"********\"");
}

#[test]
fn a_result_without_such_a_secret_is_neither_marked_nor_refused() {
    for (arguments, returned) in [
        (json!({"value": "a name", "learn": "s.t0ken"}), "a name"),
        (
            json!({"value": "is Pw-12345", "password": "Pw-12345"}),
            "is ********",
        ),
        (
            json!({"value": DSN, "password": "Pw-12345"}),
            "postgres://app:********@db/app",
        ),
        (
            json!({"value": "docker://nginx:stable@sha256:abcd"}),
            "docker://nginx:stable@sha256:abcd",
        ),
    ] {
        for launcher_says in [Some("possible"), None] {
            let result = issue(launcher_says, arguments.clone());
            assert_eq!(returned, result["value"], "{result}");
            assert!(result[MARK].is_null(), "{result}");
            assert!(!result.failed(), "{result}");
        }
    }
}

#[test]
fn a_secret_that_cannot_be_hidden_fails_the_task_and_is_left_out() {
    for (launcher_says, cause) in [(None, "`plain` layout"), (Some("not_in_job"), "`async`")] {
        let result = issue(launcher_says, json!({"value": DSN}));
        crate::assert_fails(&result, cause);
        crate::assert_fails(&result, "a secret in value, ansible_facts");
        assert!(result.changed());
        assert!(result["value"].is_null(), "{result}");
        assert!(result["ansible_facts"].is_null(), "{result}");
        assert!(!result.to_string().contains("Pw-12345"), "{result}");
    }
    let result = issue(None, json!({"value": DSN, "fail": true}));
    crate::assert_fails(&result, "cannot store");
    crate::assert_fails(&result, "`plain` layout");
}

/// Return an address that no option holds.
#[derive(ModuleArgs)]
#[module(name = "address", read_only)]
struct Address;

impl Module for Address {
    type Output = Issued;

    fn run(self, _: &mut Context) -> Result<Issued> {
        let value = "postgres://app:postgres@db/app".into();
        Ok(Issued { value })
    }
}

#[test]
fn a_common_password_in_a_returned_url_garbles_no_later_task() {
    let result = Task::<Address>::new(json!({"_ansible_version": "2.22.0"})).run();
    assert_eq!(result["_ansible_new_secrets"], json!([":postgres@"]));
}

#[cfg(feature = "session")]
#[test]
fn a_session_masks_its_token_and_nothing_else() {
    use ansible_module_core::session::{Login, Session};

    #[derive(Hash)]
    struct Fixed;
    impl Login for Fixed {
        fn log_in(&self) -> Result<Session> {
            Ok(Session::new("session-token"))
        }
    }
    let task = crate::scripted(|ctx| {
        let token = ctx.session(Fixed)?.token()?;
        ctx.set_fact("found", format!("{DSN} by {}", token.expose()));
        Ok(())
    });
    let result = task.run();
    let facts = result.registered("ansible_facts");
    assert_eq!(facts["found"], json!(format!("{DSN} by ********")));

    // Not even a controller that masks is told of the token.
    let result = Task::<crate::Scripted>::new(json!({"_ansible_version": "2.22.0"})).run();
    assert_eq!(result["_ansible_new_secrets"], json!(["Pw-12345"]));
}
