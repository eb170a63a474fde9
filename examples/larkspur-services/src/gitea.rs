//! What the Gitea modules share: the connection, a user's properties, and the teams.

use std::collections::BTreeSet;

use ansible_module_core::http::{Client, UrlOptions, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Properties, Stored};

#[derive(ModuleArgs)]
pub struct Gitea {
    /// Address of the Gitea server.
    #[arg(env = "GITEA_URL")]
    pub url: String,
    /// Access token of an administrator.
    #[arg(env = "GITEA_TOKEN")]
    token: Secret<String>,
    #[arg(flatten)]
    http: UrlOptions,
}

impl Gitea {
    pub fn anonymous_client(&self) -> Result<Client> {
        let api = format!("{}/api/v1", self.url.trim_end_matches('/'));
        Ok(Client::new(&self.http)?.base_url(api))
    }

    pub fn admin_client(&self) -> Result<Client> {
        Ok(self.anonymous_client()?.bearer(self.token.expose()))
    }
}

#[derive(ModuleArgs, Properties)]
pub struct Account {
    /// Primary address.
    #[property(required_to_create, compare = str::eq_ignore_ascii_case)]
    email: Option<String>,
    /// Name to show. The empty string removes it.
    full_name: Option<String>,
    /// Whether the user administers the site.
    #[property(read_as = "is_admin")]
    admin: Option<bool>,
    /// Who can see the user's profile.
    visibility: Option<Visibility>,
    /// Teams that the user is in, each as `organization/team`.
    #[property(compare = str::eq_ignore_ascii_case)]
    pub teams: Option<BTreeSet<String>>,
    /// Password.
    #[property(write_only, required_to_create)]
    pub password: Option<Secret<String>>,
}

#[derive(Choices)]
enum Visibility {
    /// Anyone.
    Public,
    /// Those who have signed in.
    Limited,
    /// Only the members of the user's organizations.
    Private,
}

/// A user as the API gives one has no teams, so they come from their own requests.
pub fn account(user: &Value, teams: &[Team]) -> Result<Stored<Account>> {
    let mut account = Stored::<Account>::from_server(user)?;
    let own_teams = teams
        .iter()
        .filter(|team| team.members.contains(&user["id"]));
    account.properties_mut().teams = Some(own_teams.map(|team| team.name.clone()).collect());
    Ok(account)
}

pub struct Team {
    pub id: Value,
    /// As `organization/team`.
    pub name: String,
    /// The ids of its users.
    members: Vec<Value>,
}

/// Every team of every organization.
pub fn teams(client: &Client) -> Result<Vec<Team>> {
    let mut teams = Vec::new();
    for organization in list(client, "admin/orgs")? {
        let organization = text(&organization, "name")?;
        for team in list(client, &path(&["orgs", organization, "teams"])?)? {
            let id = team["id"].clone();
            let members = list(client, &format!("teams/{id}/members"))?;
            teams.push(Team {
                id,
                name: format!("{organization}/{}", text(&team, "name")?),
                members: members.iter().map(|user| user["id"].clone()).collect(),
            });
        }
    }
    Ok(teams)
}

/// The items of every page of a list.
///
/// It goes by number, since Gitea's links lead to its `ROOT_URL`, which need not be the address that we reach it at.
pub fn list(client: &Client, path: &str) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    let mut number = 1;
    client
        .get(path)
        .query("page", number)
        .pages_by("page", |page| {
            let page = page.json()?;
            let more = page.as_list().context("Gitea sent no list")?;
            if more.is_empty() {
                return Ok(None);
            }
            items.extend_from_slice(more);
            number += 1;
            Ok(Some(number))
        })?;
    Ok(items)
}

pub fn text<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    object[key]
        .as_str()
        .with_context(|| format!("Gitea sent no {key}"))
}
