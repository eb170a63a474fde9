//! One case for each promise about a resource.

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};
use ansible_module_core::{documentation, package};

use crate::server::{AccountModule, SERVER};
use crate::thing::fails_alike;

fn task(arguments: Value) -> Task<'static, AccountModule> {
    Task::new(arguments).watch(|| SERVER.with_borrow(|server| server.writes.len()))
}

fn given(account: Value) {
    SERVER.with_borrow_mut(|server| server.account = account.as_dict().cloned());
}

fn last_write() -> Dict {
    SERVER.with_borrow(|server| server.writes.last().cloned().unwrap_or_default())
}

/// What an idempotent task sends, or null if it changes nothing.
#[track_caller]
fn sent(arguments: Value) -> Value {
    if task(arguments).assert_idempotent().changed() {
        last_write()["body"].clone()
    } else {
        Value::Null
    }
}

/// The message with which both a dry run and a real one fail, before any write.
#[track_caller]
fn failure(arguments: Value) -> String {
    let message = fails_alike(task(arguments.clone()).check(), task(arguments).run());
    assert!(last_write().is_empty());
    message
}

#[test]
fn it_is_created_returned_and_deleted() {
    let created = task(json!({"email": "a@x", "admin": true, "teams": []})).assert_idempotent();
    assert_eq!(last_write()["method"], json!("POST"));
    assert_eq!(
        last_write()["body"],
        json!({"email": "a@x", "isAdmin": true, "teams": []})
    );
    assert_eq!(
        (&created["admin"], &created["region"]),
        (&json!(true), &Value::Null)
    );
    assert_eq!(created["diff"]["before"], json!({"state": "absent"}));

    let deleted = task(json!({"state": "absent", "email": "ignored"})).assert_idempotent();
    assert_eq!(last_write()["method"], json!("DELETE"));
    assert!(deleted.changed() && deleted["email"].is_null());
}

#[test]
fn an_update_sends_only_what_differs() {
    given(json!({"email": "a@x", "isAdmin": false, "expiry": 5, "id": 7}));
    assert_eq!(
        sent(json!({"email": "A@X", "admin": true, "expiry": null})),
        json!({"isAdmin": true})
    );
    let whole = &last_write()["whole"];
    assert_eq!(
        [&whole["email"], &whole["admin"], &whole["expiry"]],
        [&json!("a@x"), &json!(true), &json!(5)]
    );
    assert_eq!(sent(json!({})), Value::Null);
}

#[test]
fn a_value_is_cleared_on_purpose() {
    given(json!({"expiry": 5, "teams": ["a"], "labels": {"x": "1", "y": "2"}}));
    let clearing = json!({"expiry": "", "teams": [], "labels": {"x": "", "gone": ""}});
    assert_eq!(
        sent(clearing),
        json!({"expiry": null, "teams": [], "labels": {"x": null}})
    );
}

#[test]
fn a_set_has_no_order_and_says_what_comes_and_goes() {
    given(json!({"teams": ["b", "a"], "domains": ["x.test."]}));
    assert_eq!(
        sent(json!({"teams": ["a", "b", "a"], "domains": ["x.test"]})),
        Value::Null
    );
    assert_eq!(
        sent(json!({"teams": ["c", "b"]})),
        json!({"teams": ["b", "c"]})
    );
    assert_eq!(
        (&last_write()["added"], &last_write()["removed"]),
        (&json!(["c"]), &json!(["a"]))
    );

    let appended =
        sent(json!({"teams": ["d"], "domains": ["x.test", "y.test", "y.test."], "append": true}));
    assert_eq!(
        appended,
        json!({"teams": ["b", "c", "d"], "domains": ["x.test.", "y.test"]})
    );
    assert_eq!(last_write()["removed"], json!([]));
}

#[test]
fn maps_and_blocks_merge_and_a_list_is_replaced() {
    given(json!({
        "labels": {"x": "1"}, "quota": {"softLimit": 1, "hard": 2},
        "extra": {"a": {"b": 1, "c": 2}}, "routes": [{"port": 1}, {"port": 2}],
    }));
    let body = sent(json!({
        "labels": {"x": "1", "y": "2"}, "quota": {"soft": 3, "hard": 2},
        "extra": {"a": {"b": 1.0, "c": null, "d": 4}}, "routes": [{"port": 2}, {"port": 1}],
    }));
    let expected = json!({
        "labels": {"y": "2"}, "quota": {"softLimit": 3},
        "extra": {"a": {"c": null, "d": 4}}, "routes": [{"port": 2}, {"port": 1}],
    });
    assert_eq!(body, expected);
}

#[test]
fn a_mapping_inside_a_list_loses_the_keys_that_the_task_drops() {
    given(json!({"routes": [{"port": 1, "extra": {"a": {"b": 1, "c": 2}}}]}));
    assert_eq!(sent(json!({"routes": [{"port": 1}]})), Value::Null);
    let fewer = json!({"routes": [{"port": 1, "extra": {"a": {"b": 1}}}]});
    assert_eq!(sent(fewer.clone()), fewer);
}

#[test]
fn creation_needs_its_required_properties() {
    let message = failure(json!({"quota": {"soft": 1}}));
    assert_eq!(
        message,
        "missing required arguments for creation: email, quota.hard"
    );
    given(json!({"isAdmin": true}));
    assert!(failure(json!({"quota": {"soft": 1}})).ends_with("creation: quota.hard"));
}

#[test]
fn an_empty_text_counts_as_given_at_creation() {
    assert_eq!(sent(json!({"email": ""})), json!({"email": ""}));
}

#[test]
fn a_required_property_cannot_be_cleared() {
    given(json!({"email": "a@example.com", "isAdmin": false}));
    let message = failure(json!({"email": "", "admin": true}));
    assert_eq!(message, "cannot clear email, which the resource needs");
}

#[test]
fn a_fixed_property_fails_by_name_before_anything_is_touched() {
    given(json!({"region": "north", "isAdmin": false}));
    let message = failure(json!({"region": "south", "admin": true}));
    assert!(
        message.starts_with("cannot change region after creation"),
        "{message}"
    );
    assert_eq!(
        sent(json!({"region": "north", "admin": true})),
        json!({"isAdmin": true})
    );
}

#[test]
fn a_password_follows_update_password() {
    let on_create =
        json!({"email": "a@x", "password": "first-word", "update_password": "on_create"});
    assert_eq!(
        sent(on_create),
        json!({"email": "a@x", "password": "first-word"})
    );

    let always = task(json!({"password": "first-word"}));
    assert!(always.run().changed() && always.run().changed());

    SERVER.with_borrow_mut(|server| server.can_check_passwords = true);
    assert_eq!(sent(json!({"password": "first-word"})), Value::Null);
    assert_eq!(
        sent(json!({"password": "second-word"})),
        json!({"password": "second-word"})
    );
}

#[test]
fn a_diff_shows_that_a_secret_changes_and_neither_value() {
    given(json!({"api_key": "old-key-1", "routes": [{"port": 1, "token": "old-token"}]}));
    let arguments =
        json!({"api_key": "new-key-2", "password": "new-word-3", "_ansible_version": "2.22.0"});
    let result = task(arguments).run();
    let route = json!([{"port": 1, "token": "<hidden 1>"}]);
    let expected = json!({
        "before": {"routes": route, "api_key": "<hidden 2>", "password": "<hidden 3>"},
        "after": {"routes": route, "api_key": "<hidden 4>", "password": "<hidden 5>"},
        "before_header": "account", "after_header": "account",
    });
    assert_eq!(result["diff"], expected);
    // From 2.22 on a result holds real values, so a secret must not be in it at all.
    assert_eq!(
        (&result["routes"], &result["api_key"]),
        (&json!([{"port": 1, "extra": null}]), &Value::Null)
    );
    assert!(
        result["_ansible_new_secrets"]
            .to_string()
            .contains("old-key-1")
    );
}

/// Note the account's key in a debug line.
#[derive(ModuleArgs)]
#[module(name = "account_info", read_only)]
struct AccountInfo;

impl Module for AccountInfo {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let account = SERVER.with_borrow_mut(|server| ctx.read_resource(server, &()))?;
        ctx.debug(
            account
                .and_then(|account| account.api_key)
                .context("no key")?
                .expose(),
        );
        Ok(())
    }
}

#[test]
fn a_secret_that_is_only_read_is_masked() {
    given(json!({"api_key": "old-key-1"}));
    let result = Task::<AccountInfo>::new(json!({"_ansible_verbosity": 3})).run();
    assert_eq!(result["invocation"]["debug"], json!(["********"]));
}

#[test]
fn a_property_that_does_not_arrive_fails_the_task_after_a_few_seconds() {
    given(json!({"quota": {"hard": 1}}));
    SERVER.with_borrow_mut(|server| server.ignores = Some("quota"));
    let result = task(json!({"admin": true, "quota": {"hard": 2}})).run();
    assert_eq!(
        result.msg(),
        r#"account: the server accepted the change, but afterwards: it does not have the wanted quota.hard, but {"quota": {"soft": null, "hard": 1}}"#
    );
    assert!(result.changed());

    let undeleted = task(json!({"state": "absent", "wait": "1ms"})).run();
    assert_eq!(
        undeleted.msg(),
        "account: timed out after 1ms: it still exists"
    );
}

#[test]
fn the_properties_are_documented_as_returned_but_for_the_secrets() {
    let yaml = documentation::<AccountModule>(package!());
    let (options, returned) = yaml.split_once("RETURN:").unwrap();
    assert!(
        options.contains("password:") && options.contains("The empty string clears the value.")
    );
    assert!(
        returned.contains("  quota:") && returned.contains("      soft:"),
        "{returned}"
    );
    assert!(
        !returned.contains("password") && !returned.contains("token"),
        "{returned}"
    );
}

#[test]
fn the_rules_of_a_property_are_documented() {
    let yaml = documentation::<AccountModule>(package!());
    let option = |name: &str| {
        let (_, rest) = yaml.split_once(&format!("    {name}:\n")).unwrap();
        rest.split_once("type:").unwrap().0
    };
    assert!(option("email").contains("Required for creation"));
    assert!(option("region").contains("cannot be changed after creation"));
    assert!(!option("admin").contains("creation"));
}
