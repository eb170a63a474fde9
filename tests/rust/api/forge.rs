//! A JSON API of teams and rules that keeps what it is sent, and the declarations that manage it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use ansible_module_core::declared::Declared;
use ansible_module_core::http::{Method, Paging, Rest, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Properties, Stored};
use ansible_module_core::testing::Task;
use serde_json::{Value as Json, json};

use crate::scripted::{Arrival, Reply, Scripted, reply};

/// How the server lists and wraps its teams. It has each way at an address of its own.
#[derive(Choices, Clone, Copy)]
pub enum Style {
    Bare,
    Names,
    Links,
    Numbers,
    Offsets,
    Cursors,
    Envelopes,
    ById,
    ListOnly,
    ByHand,
    /// No path has the project.
    Flat,
    /// A team is read and listed by hand.
    ReadByHand,
    /// The module names a parent that neither the paths nor the teams have.
    WrongParent,
    /// The module forgets that the listing is wrapped.
    Unwrapped,
    /// The module names the wrong key.
    WrongKey,
    /// The module has an id in a path that the objects lack.
    WrongId,
}

#[derive(ModuleArgs)]
pub struct Forge {
    /// Address.
    pub url: String,
    /// Style.
    #[arg(default = "bare")]
    style: Style,
    /// What the teams lie below.
    #[arg(default = "main")]
    project: String,
}

/// A team.
#[derive(ModuleArgs, Properties)]
#[resource(
    one = "forge_team",
    many = "forge_teams",
    info = "forge_team_info",
    renames
)]
#[property(rename_all = "camelCase")]
pub struct Team {
    /// Name to show.
    display_name: Option<String>,
    /// Members.
    members: Option<BTreeSet<String>>,
    /// Rules, by name.
    #[property(refers_to = Rule)]
    rules: Option<BTreeSet<String>>,
    /// Its id.
    #[property(computed)]
    id: Option<u64>,
    /// A key that the server shows once.
    #[property(computed)]
    deploy_token: Option<Secret<String>>,
}

impl Declared for Team {
    type Api = Forge;
    type Resource = Rest<Self>;

    fn open(forge: &Forge, _: &mut Context) -> Result<Rest<Self>> {
        Ok(forge.teams())
    }
}

impl Forge {
    pub fn teams<P: Properties>(&self) -> Rest<P> {
        let rest = Rest::new(crate::client(&self.url), "team")
            .parent("project", &self.project)
            .create(Method::POST, "{project}/teams")
            .may_purge(|_, team| team["builtIn"].is_null());
        let by_name = |rest: Rest<P, String, _, _>| {
            rest.read("{project}/teams/{name}")
                .merge(Method::PATCH, "{project}/teams/{name}")
        };
        let wrapped = |path| by_name(rest.clone()).list(path).items_at("page.items");
        match self.style {
            Style::Bare => by_name(rest).list("{project}/teams"),
            Style::Names => wrapped("{project}/teams?as=names").empty_if_missing("rules"),
            Style::Links => by_name(rest)
                .list("{project}/teams?as=links")
                .lists_in_full(),
            Style::Numbers => wrapped("{project}/teams?as=pages").paging(Paging::Number("page")),
            Style::Offsets => wrapped("{project}/teams?as=pages").paging(Paging::Offset("offset")),
            Style::Cursors => wrapped("{project}/teams?as=pages").paging(Paging::Cursor {
                at: "page.next",
                parameter: "offset",
            }),
            Style::Envelopes => rest
                .list("{project}/teams")
                .read("{project}/teams/{name}?as=wrapped")
                .object_at("data.team")
                .send_in("data.team")
                .replace(Method::PUT, "{project}/teams/{name}"),
            Style::ById => rest
                .list("{project}/teams")
                .read("{project}/ids/{id}")
                .missing_when(403, "no such id")
                .merge(Method::PATCH, "{project}/ids/{id}"),
            Style::ListOnly => rest
                .list("{project}/teams")
                .replace_keys(Method::PATCH, "{project}/ids/{id}"),
            Style::ByHand => {
                by_name(rest)
                    .list("{project}/teams")
                    .delete_with(|client, permit, _, team| {
                        client
                            .delete(format!("main/ids/{}", team["id"]))
                            .send(permit)?;
                        Ok(())
                    })
            }
            Style::Flat => rest
                .list("teams")
                .create(Method::POST, "teams")
                .merge(Method::PATCH, "ids/{id}"),
            Style::ReadByHand => by_name(rest)
                .read_with(|client, name| {
                    let found = client
                        .get(path(&["main", "teams", name])?)
                        .send_optional()?;
                    found.as_ref().map(Stored::from_response).transpose()
                })
                .list_with(|client| {
                    let mut teams = Vec::new();
                    for team in client.get("main/teams").send()?.json()?.as_list().unwrap() {
                        teams.push((team["name"].deserialize()?, Stored::from_server(team)?));
                    }
                    Ok(teams)
                }),
            Style::WrongParent => by_name(rest)
                .parent("region", "north")
                .list("{project}/teams"),
            Style::Unwrapped => by_name(rest).list("{project}/teams?as=pages"),
            Style::WrongKey => by_name(rest).list("{project}/teams").key("title"),
            Style::WrongId => rest
                .list("{project}/teams")
                .merge(Method::PATCH, "{project}/ids/{uuid}"),
        }
    }
}

/// A rule.
#[derive(ModuleArgs, Properties)]
#[resource(info = "forge_rule_info", list_option = "rules")]
pub struct Rule {
    /// Its id.
    #[property(computed)]
    id: Option<u64>,
}

impl Declared for Rule {
    type Api = Forge;
    type Resource = Rest<Self>;

    fn open(forge: &Forge, _: &mut Context) -> Result<Rest<Self>> {
        let rest = Rest::new(crate::client(&forge.url), "rule").list("rules");
        Ok(rest
            .merge(Method::PATCH, "rules/{id}")
            .may_purge(|_, _| false))
    }
}

#[derive(Default)]
pub struct State {
    /// Each has its `project`, its `name`, and a `version`, which is its `ETag`.
    pub teams: Vec<Json>,
    pub settings: Json,
    /// What someone else merges into the first team, just before each of the next writes.
    pub interruptions: Vec<Json>,
    last_id: u64,
}

pub struct Server {
    pub http: Scripted,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn with(teams: Json) -> Self {
        let mut state = State::default();
        for team in teams.as_array().unwrap() {
            state.create("main", team.clone());
        }
        let state = Arc::new(Mutex::new(state));
        let shared = state.clone();
        let http = Scripted::start(move |arrival| shared.lock().unwrap().answer(arrival));
        Self { http, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// This key of each team.
    pub fn column(&self, key: &str) -> Json {
        self.state()
            .teams
            .iter()
            .map(|team| team[key].clone())
            .collect()
    }

    pub fn writes(&self) -> Vec<String> {
        let writes = self
            .http
            .seen()
            .into_iter()
            .filter(|arrival| arrival.method != "GET");
        writes
            .map(|write| format!("{} {}", write.method, write.target))
            .collect()
    }

    pub fn task<M: Module>(&self, mut arguments: Json) -> Task<'_, M> {
        arguments["url"] = json!(self.http.url);
        Task::new(arguments)
            .allow_returned_secrets()
            .watch(|| self.writes().len())
    }
}

fn answer(status: u16, body: Json) -> Reply {
    reply(status, body.to_string())
}

fn merge(object: &mut Json, patch: &Json) {
    for (key, value) in patch.as_object().unwrap() {
        object[key] = value.clone();
    }
}

/// A hash that it is sent counts for more than a password.
fn hash_password(team: &mut Json) {
    if let Some(password) = team.as_object_mut().unwrap().remove("password")
        && team["passwordHash"].is_null()
    {
        team["passwordHash"] = json!(format!("hash of {}", password.as_str().unwrap()));
    }
}

impl State {
    pub fn create(&mut self, project: &str, mut team: Json) -> Json {
        self.last_id += 1;
        hash_password(&mut team);
        merge(
            &mut team,
            &json!({"id": self.last_id, "project": project, "version": 1}),
        );
        self.teams.push(team.clone());
        team
    }

    fn answer(&mut self, arrival: &Arrival) -> Reply {
        let (path, query) = arrival
            .target
            .split_once('?')
            .unwrap_or((&arrival.target, ""));
        let segments: Vec<String> = path[1..]
            .split('/')
            .map(|part| part.replace("%2F", "/").replace("%20", " "))
            .collect();
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        let sent: Json = serde_json::from_slice(&arrival.body).unwrap_or_default();
        let body = sent.pointer("/data/team").unwrap_or(&sent);

        match (arrival.method.as_str(), &segments[..]) {
            ("GET", ["rules"]) => answer(
                200,
                json!([{"id": 7, "name": "read"}, {"id": 8, "name": "write"}]),
            ),
            ("GET", ["settings"]) => answer(200, self.settings.clone()),
            ("PUT", ["settings"]) => {
                self.settings = sent;
                reply(204, "")
            }
            ("GET", ["teams"]) => answer(200, json!(self.teams)),
            ("POST", ["teams"]) => {
                let project = body["project"].as_str().unwrap_or("default");
                answer(201, self.create(project, body.clone()))
            }
            (_, ["ids", id]) => {
                let has_id = |team: &Json| team["id"].as_u64() == id.parse().ok();
                let index = self.teams.iter().position(has_id).unwrap();
                self.at_team(index, arrival, body)
            }
            (_, ["gone", ..]) => answer(404, json!({"error": "not found"})),
            ("GET", [project, "teams"]) => self.listing(project, query),
            ("POST", [project, "teams"]) => {
                let mut team = self.create(project, body.clone());
                team["deployToken"] = json!("shown-only-once");
                answer(
                    201,
                    if sent == *body {
                        team
                    } else {
                        json!({"data": {"team": team}})
                    },
                )
            }
            (_, [project, by @ ("teams" | "ids"), key]) => {
                let is_it = |team: &Json| {
                    // It ignores case, and answers for a former name.
                    let is_named = |name: &Json| {
                        name.as_str()
                            .is_some_and(|name| name.eq_ignore_ascii_case(key))
                    };
                    let has_key = match *by {
                        "ids" => key.parse().ok() == team["id"].as_u64(),
                        _ => is_named(&team["name"]) || is_named(&team["formerly"]),
                    };
                    has_key && team["project"] == *project
                };
                match self.teams.iter().position(is_it) {
                    Some(index) => self.at_team(index, arrival, body),
                    None if *by == "ids" => reply(403, "no such id"),
                    None => answer(404, json!({"error": "no such team"})),
                }
            }
            _ => reply(404, ""),
        }
    }

    fn at_team(&mut self, index: usize, arrival: &Arrival, body: &Json) -> Reply {
        let next_version = |team: &Json| json!(team["version"].as_u64().unwrap() + 1);
        if arrival.method != "GET"
            && let Some(patch) = self.interruptions.pop()
        {
            merge(&mut self.teams[0], &patch);
            self.teams[0]["version"] = next_version(&self.teams[0]);
        }
        let team = &mut self.teams[index];
        let etag = format!("\"{}\"", team["version"]);
        if arrival
            .header("If-Match")
            .is_some_and(|expected| expected != etag)
        {
            return reply(412, "");
        }
        let own =
            json!({"id": team["id"], "project": team["project"], "version": next_version(team)});
        match arrival.method.as_str() {
            "GET" if arrival.target.ends_with("as=wrapped") => {
                return answer(200, json!({"data": {"team": team}}));
            }
            "GET" => return answer(200, team.clone()).with("ETag", &etag),
            "DELETE" => {
                self.teams.remove(index);
                return reply(204, "");
            }
            "PUT" => *team = body.clone(),
            _ => merge(team, body),
        }
        merge(team, &own);
        hash_password(team);
        reply(204, "")
    }

    /// A page has two teams.
    fn listing(&self, project: &str, query: &str) -> Reply {
        let number = |name: &str| -> Option<usize> {
            let mut parameters = query.split('&');
            parameters.find_map(|parameter| parameter.strip_prefix(name)?.parse().ok())
        };
        let all: Vec<&Json> = self
            .teams
            .iter()
            .filter(|team| team["project"] == project)
            .collect();
        let offset = number("offset=")
            .or(number("page=").map(|page| 2 * (page - 1)))
            .unwrap_or(0);
        let page: Vec<_> = all.iter().skip(offset).take(2).collect();
        let next = Some(offset + 2).filter(|next| *next < all.len());

        match (query.split('&').next(), next) {
            (Some("as=names"), _) if all.is_empty() => answer(404, json!({"errors": []})),
            (Some("as=names"), _) => {
                let names: Vec<&Json> = all.iter().map(|team| &team["name"]).collect();
                answer(200, json!({"page": {"items": names}}))
            }
            (Some("as=pages"), _) => answer(200, json!({"page": {"items": page, "next": next}})),
            (Some("as=links"), Some(next)) => answer(200, json!(page)).with(
                "Link",
                &format!("<teams?as=links&offset={next}>; rel=\"next\""),
            ),
            (Some("as=links"), None) => answer(200, json!(page)),
            _ => answer(200, json!(all)),
        }
    }
}
