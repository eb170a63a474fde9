//! The modules of a declared resource, over each kind of endpoint, judged by what the server then holds.

use std::collections::BTreeSet;

use ansible_module_core::declared::{Declared, Info, Many, One};
use ansible_module_core::http::{Method, Rest};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;
use ansible_module_core::testing::{Task, TaskResult};
use ansible_module_core::{documentation, package};
use serde_json::{Value as Json, json};

use crate::forge::{Forge, Rule, Server, Team};

const STYLES: [&str; 10] = [
    "bare",
    "names",
    "links",
    "numbers",
    "offsets",
    "cursors",
    "envelopes",
    "by_id",
    "list_only",
    "by_hand",
];

fn plain(value: &Value) -> Json {
    value.deserialize().unwrap()
}

/// The message with which both a dry run and a real one fail, before any write.
#[track_caller]
fn failure<M: Module>(server: &Server, arguments: Json) -> String {
    let task = server.task::<M>(arguments);
    let (dry, real) = (task.check(), task.run());
    assert!(real.failed() && !real.changed(), "{real}");
    assert_eq!(dry.msg(), real.msg());
    assert_eq!(server.writes(), [""; 0]);
    real.msg().to_owned()
}

#[test]
fn a_list_is_created_updated_renamed_and_purged_over_every_kind_of_endpoint() {
    for style in STYLES {
        let server = Server::with(json!([
            {"name": "owners", "builtIn": true}, {"name": "same", "displayName": "Same"}, {"name": "extra"},
            {"name": "a/b c", "members": ["ann"], "colour": "red"}, {"name": "old", "displayName": "Kept"},
        ]));
        let teams = json!([
            {"name": "same", "display_name": "Same"}, {"name": "a/b c", "display_name": "Odd"},
            {"name": "new", "renamed_from": "old"}, {"name": "fresh", "rules": ["write"]},
        ]);
        let task =
            server.task::<Many<Team>>(json!({"style": style, "teams": teams, "purge": true}));
        assert!(task.assert_idempotent().changed(), "{style}");

        assert_eq!(
            server.column("name"),
            json!(["owners", "same", "a/b c", "new", "fresh"]),
            "{style}"
        );
        assert_eq!(server.column("id"), json!([1, 2, 4, 5, 6]), "{style}");
        assert_eq!(
            server.column("displayName"),
            json!([null, "Same", "Odd", "Kept", null]),
            "{style}"
        );
        assert_eq!(
            server.column("colour"),
            json!([null, null, "red", null, null]),
            "{style}"
        );
        assert_eq!(
            server.column("rules"),
            json!([null, null, null, null, [8]]),
            "{style}"
        );
    }
}

#[test]
fn one_object_goes_through_its_life_over_every_kind_of_endpoint() {
    for style in STYLES {
        let server = Server::with(json!([]));
        let run = |mut arguments: Json| -> TaskResult {
            arguments["style"] = json!(style);
            let result = server.task::<One<Team>>(arguments).assert_idempotent();
            assert!(result.changed(), "{style}");
            result
        };
        let created = run(json!({"name": "a", "members": ["ann"], "id": 99}));
        assert_eq!(plain(&created["id"]), json!(1), "{style}");
        assert_eq!(
            "shown-only-once",
            *created.registered("deploy_token"),
            "{style}"
        );

        run(json!({"name": "b", "renamed_from": "a", "members": ["bob"], "append": true}));
        assert_eq!(server.column("name"), json!(["b"]), "{style}");
        assert_eq!(server.column("members"), json!([["ann", "bob"]]), "{style}");

        run(json!({"name": "b", "state": "absent"}));
        assert_eq!(server.column("name"), json!([]), "{style}");
    }
}

#[test]
fn objects_below_another_parent_are_left_alone() {
    let server = Server::with(json!([{"name": "a"}]));
    let arguments = json!({"project": "x/y", "teams": [{"name": "b"}], "purge": true});
    server.task::<Many<Team>>(arguments).assert_idempotent();
    assert_eq!(server.writes(), ["POST /x%2Fy/teams"]);
    assert_eq!(server.column("project"), json!(["main", "x/y"]));
}

#[test]
fn a_parent_that_no_path_has_picks_from_the_listing_and_goes_into_a_creation() {
    let server = Server::with(json!([{"name": "a"}, {"name": "b"}]));
    server.state().create("side", json!({"name": "extra"}));
    let arguments =
        json!({"style": "flat", "project": "side", "teams": [{"name": "b"}], "purge": true});
    server.task::<Many<Team>>(arguments).assert_idempotent();
    assert_eq!(server.column("name"), json!(["a", "b", "b"]));
    assert_eq!(server.column("project"), json!(["main", "main", "side"]));
}

#[test]
fn a_missing_parent_is_empty_only_if_the_module_can_tell_it_from_a_wrong_address() {
    let server = Server::with(json!([]));
    let absent = |style| json!({"style": style, "project": "gone", "name": "a", "state": "absent"});
    let found = failure::<One<Team>>(&server, absent("bare"));
    assert_eq!(
        found,
        "team a: there is no project `gone`, or the address is wrong: GET gone/teams finds nothing"
    );

    let task = server.task::<One<Team>>(absent("names"));
    assert!(!task.assert_idempotent().changed());
    let arguments = json!({"style": "names", "project": "gone", "teams": [{"name": "a"}]});
    let dry = server.task::<Many<Team>>(arguments).check();
    assert!(dry.changed() && !dry.failed(), "{dry}");
}

#[test]
fn a_rename_shows_in_the_diff_and_is_refused_where_it_is_unclear() {
    let server = Server::with(json!([{"name": "a"}, {"name": "b"}]));
    let dry = server
        .task::<One<Team>>(json!({"name": "c", "renamed_from": "a"}))
        .check();
    assert_eq!(
        plain(&dry["diff"]),
        json!({"before": {"name": "a"}, "after": {"name": "c"}, "before_header": "team a", "after_header": "team c"})
    );
    assert_eq!(plain(&dry["id"]), json!(1));

    assert_eq!(
        failure::<One<Team>>(&server, json!({"name": "b", "renamed_from": "a"})),
        "team b: cannot rename a to it, since both exist"
    );
    assert_eq!(
        failure::<One<Team>>(
            &server,
            json!({"name": "c", "renamed_from": "a", "state": "absent"})
        ),
        "team c: it is still called a; to delete it, give that name"
    );
    assert_eq!(
        failure::<Many<Team>>(
            &server,
            json!({"teams": [{"name": "c", "renamed_from": "a"}, {"name": "a"}]})
        ),
        "the task lists team a twice"
    );
}

#[test]
fn a_reference_is_a_name_to_the_user_and_is_resolved_before_any_write() {
    let server = Server::with(json!([{"name": "a", "rules": [7]}]));
    let teams = json!([{"name": "new"}, {"name": "a", "rules": ["wrote"]}]);
    assert_eq!(
        failure::<Many<Team>>(&server, json!({"teams": teams})),
        "team a: rules: there is no rule named `wrote`"
    );

    let arguments = json!({"name": "a", "rules": ["write"], "append": true});
    let result = server.task::<One<Team>>(arguments).assert_idempotent();
    assert_eq!(plain(&result["diff"]["before"]), json!({"rules": ["read"]}));
    assert_eq!(plain(&result["rules"]), json!(["read", "write"]));
    assert_eq!(server.column("rules"), json!([[7, 8]]));
}

#[test]
fn an_id_whose_object_is_gone_stays_until_the_task_drops_it() {
    let server = Server::with(json!([{"name": "a", "rules": [99]}]));
    let task = |append| {
        server.task::<One<Team>>(json!({"name": "a", "rules": ["read"], "append": append}))
    };
    task(true).assert_idempotent();
    assert_eq!(server.column("rules"), json!([[7, 99]]));
    task(false).assert_idempotent();
    assert_eq!(server.column("rules"), json!([[7]]));
}

#[test]
fn an_export_replays_without_a_change_and_shows_any_drift() {
    let server =
        Server::with(json!([{"name": "a", "rules": [8]}, {"name": "b", "displayName": "B"}]));
    let export = plain(&server.task::<Info<Team>>(json!({"style": "names"})).run()["teams"]);
    assert_eq!(
        export[0],
        json!({"name": "a", "display_name": "", "members": [], "rules": ["write"], "id": 1, "deploy_token": null})
    );
    let audit = server.task::<Many<Team>>(json!({"teams": export, "purge": true}));
    assert!(!audit.assert_idempotent().changed());

    server.state().teams[0]["members"] = json!(["eve"]);
    let diff = plain(&audit.check()["diff"]);
    assert_eq!(
        diff["before"],
        json!({"members": ["eve"], "rules": ["write"]})
    );
    assert_eq!(diff["after"], json!({"members": [], "rules": ["write"]}));

    for (name, count) in [("b", 1), ("c", 0)] {
        let found = server.task::<Info<Team>>(json!({"name": name})).run();
        assert_eq!(
            found["teams"].as_list().map(<[_]>::len),
            Some(count),
            "{found}"
        );
    }
}

#[test]
fn a_write_has_if_match_and_is_planned_again_after_someone_else_was_quicker() {
    for is_list in [false, true] {
        let server = Server::with(json!([{"name": "a", "members": ["ann"]}]));
        server.state().interruptions = vec![
            json!({"members": ["ann", "bob", "cy"]}),
            json!({"members": ["ann", "bob"]}),
        ];
        let result = if is_list {
            let arguments = json!({"style": "links", "teams": [{"name": "a", "members": ["dan"]}], "append": true});
            server.task::<Many<Team>>(arguments).run()
        } else {
            server
                .task::<One<Team>>(json!({"name": "a", "members": ["dan"], "append": true}))
                .run()
        };
        assert!(result.changed() && !result.failed(), "{result}");
        assert_eq!(
            server.column("members"),
            json!([["ann", "bob", "cy", "dan"]])
        );
        assert_eq!(server.writes().len(), 3);
    }
}

#[test]
fn a_server_that_answers_for_another_name_gets_no_write_for_that_object() {
    let server = Server::with(json!([{"name": "ann", "formerly": "anna", "members": ["ann"]}]));
    assert_eq!(
        failure::<One<Team>>(&server, json!({"name": "Ann", "members": []})),
        "team Ann: the server calls it `ann`; spell it in that way"
    );
    let former = server.task::<One<Team>>(json!({"name": "anna", "state": "absent"}));
    assert!(!former.assert_idempotent().changed());
}

#[test]
fn a_mistake_that_only_the_server_shows_names_the_endpoint() {
    let server = Server::with(json!([{"name": "a"}, {"name": " "}]));
    for (style, message) in [
        (
            "unwrapped",
            "GET main/teams?as=pages: the answer is no list; say where it has one with `Rest::items_at` (its keys are page)",
        ),
        (
            "wrong_key",
            "GET main/teams: a listed object has no `title`; name its key with `Rest::key`",
        ),
        (
            "wrong_parent",
            "GET main/teams: the path lacks {region}, and a listed object has no `region`",
        ),
        (
            "wrong_id",
            "team a: the path {project}/ids/{uuid} needs `uuid`",
        ),
    ] {
        let found = failure::<Many<Team>>(
            &server,
            json!({"style": style, "teams": [{"name": "a", "members": ["ann"]}]}),
        );
        assert!(found.starts_with(message), "{found}");
    }
    let found = failure::<Many<Team>>(&server, json!({"teams": [{"name": "a"}], "purge": true}));
    assert!(found.contains("' ' cannot be a name"), "{found}");
}

/// A grant.
#[derive(ModuleArgs, Properties)]
#[resource(one = "grant", many = "grants", waits)]
struct Grant {
    /// Members.
    members: Option<Vec<String>>,
    /// Zone.
    #[property(fixed)]
    zone: Option<String>,
    /// Password.
    #[property(write_only)]
    password: Option<Secret<String>>,
}

#[derive(ModuleArgs, Clone, PartialEq, Eq, Hash)]
struct GrantKey {
    /// Project.
    #[property(server_name = "project")]
    within: String,
    /// Team.
    #[property(server_name = "name")]
    team: String,
}

#[derive(ModuleArgs)]
struct Address {
    /// Address.
    url: String,
}

impl Declared for Grant {
    type Api = Address;
    type Resource = Rest<Self, GrantKey>;

    fn open(api: &Address, _: &mut Context) -> Result<Self::Resource> {
        Ok(Rest::new(crate::client(&api.url), "grant")
            .list("main/teams")
            .read("{project}/teams/{name}")
            .create(Method::POST, "{project}/teams")
            .merge(Method::PATCH, "{project}/teams/{name}")
            .may_purge(|_, _| true))
    }
}

#[test]
fn a_key_can_have_several_options() {
    let server = Server::with(json!([{"name": "a"}]));
    let grants = json!([{"within": "main", "team": "b", "members": ["ann"]}]);
    let result = server
        .task::<Many<Grant>>(json!({"grants": grants, "purge": true}))
        .assert_idempotent();
    assert_eq!(
        server.writes(),
        ["POST /main/teams", "DELETE /main/teams/a"]
    );
    assert_eq!(plain(&result["grants"][1]["parts"]), json!(["main", "a"]));
}

#[test]
fn at_a_wrong_address_nothing_counts_as_absent() {
    let server = Server::with(json!([{"name": "a"}]));
    let url = format!("{}/wrong/api", server.http.url);
    let result = Task::<One<Grant>>::new(
        json!({"url": url, "within": "main", "team": "a", "state": "absent"}),
    )
    .run();
    assert!(
        result
            .msg()
            .ends_with("/wrong/api/main/teams: the server answered 404 Not Found"),
        "{result}"
    );
}

/// A team.
// It has no references, since looking those up would fail first.
#[derive(ModuleArgs, Properties)]
#[resource(one = "plain_team", many = "plain_teams", info = "plain_team_info")]
struct Plain {
    /// Note.
    note: Option<String>,
}

impl Declared for Plain {
    type Api = Forge;
    type Resource = Rest<Self>;

    fn open(forge: &Forge, _: &mut Context) -> Result<Rest<Self>> {
        Ok(forge.teams())
    }
}

#[test]
fn at_a_wrong_address_no_kind_of_endpoint_finds_that_there_is_nothing() {
    let server = Server::with(json!([{"name": "a"}]));
    let url = format!("{}/gone", server.http.url);
    let mut green = Vec::new();
    for style in STYLES.into_iter().chain(["read_by_hand"]) {
        let one = json!({"url": url, "style": style, "name": "a", "state": "absent"});
        let list = json!({"url": url, "style": style, "teams": [{"name": "a", "state": "absent"}]});
        let info = json!({"url": url, "style": style});
        for (module, result) in [
            ("one", Task::<One<Plain>>::new(one).run()),
            ("many", Task::<Many<Plain>>::new(list).run()),
            ("info", Task::<Info<Plain>>::new(info).run()),
        ] {
            if !result.failed() {
                green.push(format!("{style} {module}"));
            }
        }
    }
    assert_eq!(green, [""; 0]);
}

/// A login.
#[derive(ModuleArgs, Properties)]
#[resource(one = "login")]
struct Login {
    /// Zone.
    #[property(fixed)]
    zone: Option<String>,
    /// Password.
    #[property(write_only)]
    password: Option<Secret<String>>,
    /// Note.
    note: Option<String>,
}

impl Declared for Login {
    type Api = Address;
    type Resource = Rest<Self>;

    fn open(api: &Address, _: &mut Context) -> Result<Self::Resource> {
        Ok(Rest::new(crate::client(&api.url), "login")
            .read("main/teams/{name}")
            .create(Method::POST, "main/teams")
            .replace(Method::PUT, "main/teams/{name}")
            .facts(|server| server.keeps_passwords())
            .may_purge(|_, _| false))
    }
}

#[test]
fn the_old_passwords_hash_is_sent_back_only_without_a_new_password() {
    let server = Server::with(json!([{"name": "a", "zone": "1", "password": "first"}]));
    for (arguments, hash) in [
        (json!({"name": "a", "note": "x"}), "hash of first"),
        (json!({"name": "a", "password": "second"}), "hash of second"),
        (
            json!({"name": "a", "password": "third", "zone": "2", "recreate": true}),
            "hash of third",
        ),
    ] {
        let result = server.task::<One<Login>>(arguments).run();
        assert!(result.changed() && !result.failed(), "{result}");
        assert_eq!(server.column("passwordHash"), json!([hash]));
    }
}

/// A grant whose module has mixed up the parts of its key.
#[derive(ModuleArgs, Properties)]
#[resource(one = "mixed_grant", many = "mixed_grants")]
struct MixedGrant {
    /// Note.
    note: Option<String>,
}

impl Declared for MixedGrant {
    type Api = Address;
    type Resource = Rest<Self, GrantKey>;

    fn open(api: &Address, _: &mut Context) -> Result<Self::Resource> {
        Ok(Rest::new(crate::client(&api.url), "grant")
            .key("name")
            .key("project")
            .list("main/teams")
            .read("{project}/teams/{name}")
            .merge(Method::PATCH, "{project}/teams/{name}")
            .may_purge(|key: &GrantKey, _| key.team != "owners"))
    }
}

#[test]
fn purge_all_gives_way_to_a_purge_that_is_turned_off() {
    let server = Server::with(json!([{"name": "a"}, {"name": "b"}]));
    let mut arguments = json!({"teams": [{"name": "a"}], "purge": false, "purge_all": true});
    assert!(!server.task::<Many<Team>>(arguments.clone()).run().failed());
    assert_eq!(server.column("name"), json!(["a", "b"]));

    arguments.as_object_mut().unwrap().remove("purge");
    assert!(server.task::<Many<Team>>(arguments).run().changed());
    assert_eq!(server.column("name"), json!(["a"]));
}

#[test]
fn a_name_that_yaml_has_altered_purges_nothing() {
    for (stored, unquoted, altered) in [
        ("1.10", json!(1.1), "1.1"),
        ("no", json!(false), "False"),
        ("010", json!(8), "8"),
    ] {
        let server = Server::with(json!([{"name": stored}]));
        let found = failure::<Many<Team>>(
            &server,
            json!({"teams": [{"name": unquoted}], "purge": true}),
        );
        assert!(found.contains("Put it in quotes"), "{found}");
        assert_eq!(server.column("name"), json!([stored]));

        let quoted = json!({"teams": [{"name": altered}], "purge": true});
        assert!(server.task::<Many<Team>>(quoted).run().changed());
        assert_eq!(server.column("name"), json!([altered]));
    }
}

#[test]
fn several_items_in_one_string_purge_nothing() {
    let server = Server::with(json!([{"name": "a"}, {"name": "b"}]));
    let found = failure::<Many<Team>>(&server, json!({"teams": "name=a name=b", "purge": true}));
    assert!(found.contains("the list arrived as text"), "{found}");
    assert_eq!(server.column("name"), json!(["a", "b"]));
}

#[test]
fn the_parts_of_a_key_in_the_wrong_order_are_refused() {
    const PROBLEM: &str = "`Rest::key` has `name` in the place of the option within";
    let server = Server::with(json!([{"name": "owners"}]));
    let found = failure::<Many<MixedGrant>>(&server, json!({"grants": [], "purge_all": true}));
    assert!(found.contains(PROBLEM), "{found}");
    let absent = json!({"within": "main", "team": "owners", "state": "absent"});
    let found = failure::<One<MixedGrant>>(&server, absent);
    assert!(found.contains(PROBLEM), "{found}");
}

/// The mail settings.
#[derive(ModuleArgs, Properties)]
#[resource(one = "forge_mail")]
#[property(rename_all = "kebab-case")]
struct Mail {
    /// Relays.
    relay_hosts: Option<BTreeSet<String>>,
}

impl Declared for Mail {
    type Api = Forge;
    type Resource = Rest<Self, ()>;

    fn open(forge: &Forge, _: &mut Context) -> Result<Self::Resource> {
        Ok(
            Rest::settings(crate::client(&forge.url), "mail settings", "settings")
                .replace(Method::PUT, "settings"),
        )
    }
}

#[test]
fn a_servers_settings_keep_what_the_task_does_not_name() {
    let server = Server::with(json!([]));
    server.state().settings = json!({"relay-hosts": ["a"], "port": 25});
    server
        .task::<One<Mail>>(json!({"relay_hosts": ["b"], "append": true}))
        .assert_idempotent();
    assert_eq!(
        server.state().settings,
        json!({"relay-hosts": ["a", "b"], "port": 25})
    );
}

/// The module's own options, in alphabetical order.
fn options<M: Module>() -> String {
    let yaml = documentation::<M>(package!());
    let (_, from_options) = yaml.split_once("\n  options:\n").unwrap();
    let mut names = Vec::new();
    for line in from_options
        .lines()
        .take_while(|line| line.starts_with("    "))
    {
        if !line.starts_with("     ") {
            names.push(line.trim().trim_end_matches(':'));
        }
    }
    names.retain(|name| !["url", "style", "project"].contains(name));
    names.sort();
    names.join(" ")
}

#[test]
fn each_usual_option_is_there_only_where_it_applies() {
    assert_eq!(
        options::<One<Team>>(),
        "append deploy_token display_name id members name renamed_from rules state"
    );
    assert_eq!(
        options::<Many<Team>>(),
        "append parallelism purge purge_all teams"
    );
    assert_eq!(options::<Info<Rule>>(), "name parallelism");
    assert_eq!(
        options::<One<Grant>>(),
        "members password recreate state team update_password wait within zone"
    );
    assert_eq!(
        options::<Many<Grant>>(),
        "grants parallelism purge purge_all recreate update_password wait"
    );
    assert_eq!(options::<One<Mail>>(), "append relay_hosts");
}

/// `ansible-doc` leaves the short description out of a module's page.
#[test]
fn each_page_says_what_its_module_does() {
    for (yaml, opening) in [
        (documentation::<One<Team>>(package!()), "Brings a team into"),
        (documentation::<Many<Team>>(package!()), "Brings the teams"),
        (documentation::<Info<Team>>(package!()), "Returns the teams"),
    ] {
        let (_, description) = yaml.split_once("\n  description:").unwrap();
        assert!(description.contains(opening), "{yaml}");
    }
}
