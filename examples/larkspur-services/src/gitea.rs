//! What the Gitea modules share: the connection, a user's properties, and the teams.

use std::collections::BTreeSet;

use ansible_module_core::http::{Client, UrlOptions, encode};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs)]
pub struct Gitea {
    /// Address of the Gitea server.
    #[arg(env = "GITEA_URL")]
    url: String,
    /// Access token of an administrator.
    #[arg(env = "GITEA_TOKEN")]
    token: Secret<String>,
    #[arg(flatten)]
    http: UrlOptions,
}

impl Gitea {
    pub fn anonymous_client(&self) -> Result<Client> {
        let api = format!("{}/api/v1", self.url.trim_end_matches('/'));
        Ok(Client::new(&self.http)?.base_url(&api))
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
pub fn account(user: &Value, teams: &[Team]) -> Result<Account> {
    let mut account = Account::from_server(user)?;
    let own_teams = teams
        .iter()
        .filter(|team| team.members.contains(&user["id"]));
    account.teams = Some(own_teams.map(|team| team.name.clone()).collect());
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
        for team in unlinked_list(client, &format!("orgs/{}/teams", encode(organization)))? {
            let id = team["id"].clone();
            let members = unlinked_list(client, &format!("teams/{id}/members"))?;
            teams.push(Team {
                id,
                name: format!("{organization}/{}", text(&team, "name")?),
                members: members.iter().map(|user| user["id"].clone()).collect(),
            });
        }
    }
    Ok(teams)
}

/// The items of every page of a list, which Gitea joins by `Link` headers.
pub fn list(client: &Client, path: &str) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    // Without a number, Gitea sends every item and still links to a second page.
    for page in client.get(path).query("page", "1").pages() {
        let page = page?.json()?;
        items.extend_from_slice(page.as_list().context("Gitea sent no list")?);
    }
    Ok(items)
}

/// The same for the lists of teams and of their members, which have no such headers.
fn unlinked_list(client: &Client, path: &str) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    for number in 1.. {
        let request = client.get(path).query("page", &number.to_string());
        let page = request.send()?.json()?;
        match page.as_list().context("Gitea sent no list")? {
            [] => break,
            more => items.extend_from_slice(more),
        }
    }
    Ok(items)
}

pub fn text<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    object[key]
        .as_str()
        .with_context(|| format!("Gitea sent no {key}"))
}
