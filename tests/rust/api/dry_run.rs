//! A dry run of several tasks against an API: parents that would be new, ids in paths, and passwords.

use ansible_module_core::declared::{Declared, Info, Many, One};
use ansible_module_core::http::Method::{POST, PUT};
use ansible_module_core::http::Rest;
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{PasswordCheck, Properties};
use ansible_module_core::testing::{DryRun, Task, TaskResult};
use serde_json::{Value as Json, json};

use crate::scripted::{Scripted, reply};

#[derive(ModuleArgs)]
pub struct Api {
    /// Address.
    url: String,
    /// Team of the member.
    #[arg(default = "old")]
    team: String,
    /// Whether the module can check a password.
    #[arg(default = false)]
    checks: bool,
}

/// A team.
#[derive(ModuleArgs, Properties)]
#[resource(one = "team")]
pub struct Team {
    /// Its motto.
    motto: Option<String>,
}

impl Declared for Team {
    type Api = Api;
    type Resource = Rest<Self>;

    fn open(api: &Api, _: &mut Context) -> Result<Rest<Self>> {
        Ok(Rest::new(crate::client(&api.url), "team")
            .list("teams")
            .create(POST, "teams")
            .replace(PUT, "teams/{id}")
            .may_purge(|_, _| true))
    }
}

/// A member.
#[derive(ModuleArgs, Properties)]
#[resource(one = "member", many = "members", info = "member_info")]
pub struct Member {
    /// Their address.
    #[property(required_to_create)]
    email: Option<String>,
    /// Their password.
    #[property(write_only)]
    password: Option<Secret<String>>,
    /// Their number.
    #[property(computed)]
    id: Option<u32>,
}

impl Declared for Member {
    type Api = Api;
    type Resource = Rest<Self>;

    fn open(api: &Api, _: &mut Context) -> Result<Rest<Self>> {
        let members = Rest::new(crate::client(&api.url), "member")
            .parent("team", &api.team)
            .list("teams/{team}/members")
            .create(POST, "teams/{team}/members")
            .replace(PUT, "members/{id}")
            .facts(|server| server.keeps_passwords())
            .may_purge(|_, _| true);
        if !api.checks {
            return Ok(members);
        }
        Ok(members.check_password_with(|name, _, wanted| {
            let is_stored = wanted
                .password
                .as_ref()
                .is_some_and(|given| given.expose() == "stored-word");
            match name.as_str() {
                "ann" if is_stored => Ok(PasswordCheck::Works),
                "ann" => Ok(PasswordCheck::Differs),
                _ => Err("no such member".into()),
            }
        }))
    }
}

struct Play {
    server: Scripted,
    dry_run: DryRun,
}

impl Play {
    fn new() -> Self {
        let server = Scripted::start(|request| match (&*request.method, &*request.target) {
            ("GET", "/teams") => reply(200, r#"[{"id": 1, "name": "old"}]"#),
            ("GET", "/teams/old/members") => reply(
                200,
                r#"[{"id": 7, "name": "ann", "email": "a@example.com"}]"#,
            ),
            ("GET", _) => reply(404, r#"{"error": "no such team"}"#),
            _ => reply(500, "a dry run has written"),
        });
        let dry_run = DryRun::new();
        Self { server, dry_run }
    }

    fn check<M: Module>(&mut self, mut arguments: Json) -> TaskResult {
        arguments["url"] = json!(self.server.url);
        self.dry_run.check(&Task::<M>::new(arguments))
    }

    /// Whether a task for one member would change anything.
    #[track_caller]
    fn changes(&mut self, arguments: Json) -> bool {
        let result = self.check::<One<Member>>(arguments);
        assert!(!result.failed(), "{result}");
        result.changed()
    }
}

#[test]
fn below_a_new_parent_there_is_only_what_the_play_puts_there() {
    let mut play = Play::new();
    let bob = json!({"team": "new", "name": "bob", "email": "b@example.com"});
    assert!(play.check::<One<Member>>(bob.clone()).msg().contains("404"));

    play.check::<One<Team>>(json!({"name": "new"}));
    let empty = play.check::<Info<Member>>(json!({"team": "new"}));
    assert_eq!(empty["members"], json!([]).into(), "{empty}");
    assert_eq!(empty["based_on_prediction"], true.into());
    assert!(play.changes(bob.clone()));
    assert!(!play.changes(bob));
    assert!(play.changes(json!({"team": "new", "name": "bob", "email": "c@example.com"})));
    assert_eq!(
        play.check::<Info<Member>>(json!({"team": "new"}))["members"],
        json!([{"name": "bob", "email": "c@example.com", "id": null}]).into()
    );

    let misspelt = play.check::<Many<Member>>(json!({"team": "nwe", "members": []}));
    assert!(misspelt.msg().contains("404"), "{misspelt}");
    play.check::<One<Team>>(json!({"name": "new", "state": "absent"}));
    assert!(play.check::<Info<Member>>(json!({"team": "new"})).failed());
}

#[test]
fn a_new_parent_outlives_its_namesake_of_another_kind() {
    let mut play = Play::new();
    play.check::<One<Team>>(json!({"name": "ann"}));
    assert!(play.changes(json!({"team": "old", "name": "ann", "state": "absent"})));
    assert!(play.changes(json!({"team": "ann", "name": "bob", "email": "b@example.com"})));
}

#[test]
fn a_name_in_the_base_address_is_no_parent() {
    let server = Scripted::start(|request| match &*request.target {
        "/api/teams" => reply(200, "[]"),
        _ => reply(404, r#"{"error": "no such team"}"#),
    });
    let url = format!("{}/api", server.url);
    let mut dry_run = DryRun::new();
    let team = Task::<One<Team>>::new(json!({"url": url, "name": "api"}));
    assert!(dry_run.check(&team).changed());

    let members_of = |team| Task::<Info<Member>>::new(json!({"url": url, "team": team}));
    let misspelt = dry_run.check(&members_of("aip"));
    assert!(misspelt.failed(), "{misspelt}");
    let empty = dry_run.check(&members_of("api"));
    assert_eq!(empty["members"], json!([]).into(), "{empty}");
}

#[test]
fn a_password_is_compared_with_the_one_that_would_have_been_set() {
    let mut play = Play::new();
    for name in ["ann", "bob"] {
        let with = |password, checks| json!({"name": name, "email": "e@example.com", "password": password, "checks": checks});
        assert!(play.changes(with("first-word", true)));
        assert!(!play.changes(with("first-word", true)));
        assert!(play.changes(with("first-word", false)));
        assert!(play.changes(with("stored-word", true)));
        assert!(!play.changes(with("stored-word", true)));
    }
}

#[test]
fn a_password_that_no_task_has_set_is_checked_on_the_server() {
    let mut play = Play::new();
    assert!(play.changes(json!({"name": "ann", "email": "e@example.com"})));
    assert!(!play.changes(json!({"name": "ann", "password": "stored-word", "checks": true})));
}
