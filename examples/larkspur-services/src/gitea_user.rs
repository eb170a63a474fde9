//! A resource that is changed through a JSON API.

use ansible_module_core::http::{Client, encode};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Changes, Policy, Resource, State, UpdatePassword};

use crate::gitea::{self, Account, Gitea, Team};

/// Manage a Gitea user.
///
/// A property that the task leaves out stays as it is. A new user needs `email` and `password`.
#[derive(ModuleArgs)]
#[module(name = "gitea_user", check_mode, sandbox, examples = include_str!("gitea_user.yml"))]
pub struct GiteaUser {
    #[arg(flatten)]
    gitea: Gitea,
    /// Name that the user signs in with.
    #[arg(alias = "name")]
    username: String,
    /// Whether the user should exist.
    #[arg(default = State::Present)]
    state: State,
    #[arg(flatten)]
    account: Account,
    /// Whether the user also stays in the teams that `teams` does not name.
    #[arg(default = false)]
    append: bool,
    /// When to set the password. It is checked by signing in with it.
    #[arg(default = UpdatePassword::Always)]
    update_password: UpdatePassword,
}

impl Module for GiteaUser {
    type Output = Option<Account>;

    fn run(self, ctx: &mut Context) -> Result<Option<Account>> {
        let mut user = UserOnServer {
            gitea: &self.gitea,
            client: self.gitea.admin_client()?,
            username: &self.username,
            found: Value::Null,
            teams: Vec::new(),
        };
        let policy = Policy::new()
            .append(self.append)
            .update_password(self.update_password);
        let outcome = ctx.reconcile_with(&mut user, self.state, &self.account, policy)?;
        Ok(outcome.into_properties())
    }
}

struct UserOnServer<'a> {
    gitea: &'a Gitea,
    client: Client,
    username: &'a str,
    /// The user as the server last showed it.
    found: Value,
    teams: Vec<Team>,
}

impl Resource for UserOnServer<'_> {
    type Properties = Account;

    fn read(&mut self) -> Result<Option<Account>> {
        self.teams = gitea::teams(&self.client)?;
        let path = format!("users/{}", encode(self.username));
        let response = self.client.get(&path).allow_statuses([404]).send()?;
        if response.status() == 404 {
            return Ok(None);
        }
        self.found = response.json()?;
        Ok(Some(gitea::account(&self.found, &self.teams)?))
    }

    fn create(&mut self, permit: &Permit, wanted: Changes<Account>) -> Result<()> {
        // An unknown team must not leave half a user behind.
        self.memberships(wanted.added(|account| &account.teams))?;

        let body = wanted
            .body()
            .with("username", self.username)
            .with("must_change_password", false);
        let response = self.client.post("admin/users").json(&body).send(permit)?;
        self.found = response.json()?;
        // Gitea takes only some of the properties at creation.
        self.update(permit, wanted)
    }

    fn update(&mut self, permit: &Permit, changes: Changes<Account>) -> Result<()> {
        let joined = self.memberships(changes.added(|account| &account.teams))?;
        let left = self.memberships(changes.removed(|account| &account.teams))?;

        // Gitea insists on being told again how the user signs in.
        let login_name = match self.found["login_name"].as_str() {
            None | Some("") => self.username,
            Some(name) => name,
        };
        let body = changes
            .body()
            .with("login_name", login_name)
            .with("source_id", self.found["source_id"].clone());
        self.client
            .patch(&self.admin_path())
            .json(&body)
            .send(permit)?;

        for path in joined {
            self.client.put(&path).send(permit)?;
        }
        for path in left {
            self.client.delete(&path).send(permit)?;
        }
        Ok(())
    }

    fn delete(&mut self, permit: &Permit) -> Result<()> {
        self.client.delete(&self.admin_path()).send(permit)?;
        Ok(())
    }

    fn password_works(&mut self, wanted: &Account) -> Result<bool> {
        let password = wanted.password.as_ref().context("no password is given")?;
        let client = self
            .gitea
            .anonymous_client()?
            .basic(self.username, password.expose());
        // A user who may not use the API gets 403, but only with the right password.
        let response = client.get("user").allow_statuses([401, 403]).send()?;
        Ok(response.status() != 401)
    }
}

impl UserOnServer<'_> {
    fn admin_path(&self) -> String {
        format!("admin/users/{}", encode(self.username))
    }

    /// The path of the user's membership in each of these teams.
    fn memberships(&self, names: Vec<&String>) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for name in names {
            let team = self
                .teams
                .iter()
                .find(|team| team.name.eq_ignore_ascii_case(name));
            let team = team.with_context(|| format!("there is no team {name}"))?;
            paths.push(format!(
                "teams/{}/members/{}",
                team.id,
                encode(self.username)
            ));
        }
        Ok(paths)
    }
}
