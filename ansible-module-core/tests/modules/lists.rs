//! Lists among the arguments: one that arrives as text, and which item an error is about.

use std::collections::BTreeMap;

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, TaskResult, json};

use crate::assert_fails;

/// Take lists.
#[derive(ModuleArgs)]
#[module(name = "lists", check_mode)]
struct Lists {
    /// Text.
    #[arg(env = "NAMES")]
    names: Option<Vec<String>>,
    /// Secrets.
    tokens: Option<Secret<Vec<String>>>,
    /// Lists in a list.
    matrix: Option<Vec<Vec<String>>>,
    /// Items with a name.
    users: Option<Vec<User>>,
    /// Items that are secret as a whole.
    hidden: Option<Secret<Vec<User>>>,
    /// Items under keys.
    teams: Option<BTreeMap<String, Vec<User>>>,
    /// Items without a name.
    grants: Option<Vec<Grant>>,
}

#[derive(ModuleArgs)]
struct User {
    /// Required, and before the name.
    uid: u16,
    /// The key.
    #[arg(alias = "login")]
    name: Option<String>,
    /// A secret.
    password: Option<Secret<String>>,
    /// A list in an item.
    groups: Option<Vec<String>>,
    /// Items in an item.
    grants: Option<Vec<Grant>>,
}

#[derive(ModuleArgs)]
struct Grant {
    /// No key, since it is secret.
    name: Secret<String>,
    /// No key, since it is a list.
    rights: Vec<String>,
    /// No key, since it is optional.
    days: Option<u8>,
    /// The key.
    table: String,
}

impl Module for Lists {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        ctx.set_fact("names", self.names.unwrap_or_default());
        Ok(())
    }
}

fn run(arguments: Value) -> TaskResult {
    Task::<Lists>::new(arguments).run()
}

const AS_TEXT: &str =
    "unable to convert to list: the list arrived as text. Write it as a YAML list";

#[test]
fn a_list_that_arrives_as_text_fails() {
    for text in [
        "['ann', 'bob']",
        "[u'ann', None]",
        r#"["ann", null]"#,
        "[1, 2]",
        "[ann, bob]",
        "[ann]",
        "[ web-1.example.com ]",
        "[]",
        " ['ann']\n",
    ] {
        let result = run(json!({"names": text}));
        assert_fails(&result, "argument 'names' is of type str");
        assert_fails(&result, AS_TEXT);
    }
    let from_environment = Task::<Lists>::new(json!({})).env("NAMES", "['ann']");
    assert_fails(&from_environment.run(), AS_TEXT);
}

#[test]
fn a_list_as_text_fails_at_any_depth_and_is_not_quoted() {
    for arguments in [
        json!({"tokens": "['hunter2', 'other']"}),
        json!({"matrix": ["['hunter2']"]}),
        json!({"users": [{"uid": 1, "groups": "['hunter2']"}]}),
        json!({"users": [{"uid": 1, "grants": "[]"}]}),
        json!({"users": "[{'uid': 1, 'password': 'hunter2'}]"}),
        json!({"users": r#"[{"password":"hunter2=x"}]"#}),
        json!({"teams": {"red": "[{'uid': 1}]"}}),
    ] {
        let result = run(arguments);
        assert_fails(&result, AS_TEXT);
        assert!(!result.to_string().contains("hunter2"), "{result}");
    }
}

#[test]
fn other_text_is_split_at_commas() {
    for (given, names) in [
        (json!("ann,bob"), json!(["ann", "bob"])),
        (json!("[::1]"), json!(["[::1]"])),
        (json!("[a-z]"), json!(["[a-z]"])),
        (json!("[a-z0-9]"), json!(["[a-z0-9]"])),
        (json!("[::1],[::2]"), json!(["[::1]", "[::2]"])),
        (json!("[1],[2]"), json!(["[1]", "[2]"])),
        (json!(["[1, 2]"]), json!(["[1, 2]"])),
    ] {
        let result = run(json!({"names": given}));
        assert_eq!(result["ansible_facts"]["names"], names, "{result}");
    }
}

/// The error of a list of users whose item 201 is this one.
fn error_of_user(user: Value) -> String {
    let mut users = vec![json!({"uid": 1, "name": "good"}); 200];
    users.push(user);
    users.push(json!({"uid": 2, "name": "last"}));
    run(json!({"users": users})).msg().to_owned()
}

#[test]
fn validation_names_the_item() {
    assert_eq!(
        error_of_user(json!({"login": "ann"})),
        "missing required arguments: uid found in users (item 201 of users, with name 'ann')"
    );
    assert_eq!(
        error_of_user(json!({"uid": "x", "name": "ann"})),
        "argument 'uid' is of type str found in 'users'. and we were unable to convert to int: \
         \"'x'\" cannot be converted to an int (item 201 of users, with name 'ann')"
    );
    assert_eq!(
        error_of_user(json!({"uid": 7, "shel": "sh"})),
        "Unsupported parameters for (lists) module: users.shel. Supported parameters include: \
         grants, groups, name, password, uid (login). (item 201 of users, with uid 7)"
    );
    assert_eq!(
        error_of_user(json!("ann")),
        "dictionary requested, could not parse JSON or key=value (item 201 of users)"
    );
    assert_eq!(
        error_of_user(json!({"uid": 7, "name": "ann", "grants": [5]})),
        "Value '********' in the sub parameter field 'grants' must be a list, not 'int' \
         (item 201 of users, with name 'ann'; item 1 of grants)"
    );
}

#[test]
fn the_rust_type_names_the_item() {
    assert_eq!(
        error_of_user(json!({"uid": 70000, "login": "ann"})),
        "argument 'uid' found in users must be an integer from 0 to 65535, got 70000 \
         (item 201 of users, with name 'ann')"
    );
}

/// Validation refuses the first of these, and the Rust type the second.
fn bad_numbers() -> [Value; 2] {
    [json!("x"), json!(70000)]
}

#[track_caller]
fn assert_ends(message: &str, end: &str) {
    assert!(message.ends_with(end), "expected `{end}` after {message}");
}

#[test]
fn without_a_name_the_key_is_the_first_required_single_option_that_is_no_secret() {
    for days in bad_numbers() {
        let grant = json!({"name": "hunter2", "rights": "read", "days": days, "table": "orders"});
        assert_ends(
            &error_of_user(json!({"uid": 7, "grants": [grant]})),
            " (item 201 of users, with uid 7; item 1 of grants, with table 'orders')",
        );
    }
}

#[test]
fn an_item_of_a_secret_list_has_only_its_position() {
    for uid in bad_numbers() {
        let result = run(json!({"hidden": [{"uid": 5555}, {"uid": uid, "name": "ann"}]}));
        assert_ends(result.msg(), " (item 2 of hidden)");
    }
}

#[test]
fn an_item_of_a_mapping_is_named_by_its_key() {
    for uid in bad_numbers() {
        let result = run(json!({"teams": {"red": [{"uid": uid, "name": "ann"}]}}));
        assert_ends(
            result.msg(),
            " (item 'red' of teams; item 1, with name 'ann')",
        );
    }
    let result = run(json!({"teams": {"red": [{"uid": 1}, 5]}}));
    assert_ends(result.msg(), " (item 'red' of teams; item 2)");
}

#[test]
fn a_long_key_is_left_out() {
    for uid in bad_numbers() {
        let message = error_of_user(json!({"uid": uid, "name": "n".repeat(5000)}));
        assert!(message.contains(" (item 201 of users"), "{message}");
        assert!(!message.contains("nnn"), "{message}");
    }
}
