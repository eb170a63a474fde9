//! A resource that is changed through a JSON API.

use ansible_module_core::http::{Client, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Changes, Policy, Resource, State, UpdatePassword};

use crate::gitea::{self, Account, Gitea, Team};

/// Manage a Gitea user.
///
/// A property that the task leaves out stays as it is. A new user needs `email` and `password`.
#[derive(ModuleArgs)]
#[module(name = "gitea_user", group = "gitea", check_mode, sandbox, examples = include_str!("gitea_user.yml"))]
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
            is_password_unverifiable: false,
        };
        let policy = Policy::new()
            .append(self.append)
            .update_password(self.update_password);
        let outcome = ctx.reconcile_with(&mut user, self.state, &self.account, policy)?;
        if user.is_password_unverifiable {
            ctx.warn(format!(
                "{} may not sign in, so the password cannot be checked, and is set in every run. \
                 To avoid that, use update_password=on_create.",
                self.username
            ));
        }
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
    is_password_unverifiable: bool,
}

impl Resource for UserOnServer<'_> {
    type Properties = Account;

    fn name(&self) -> Option<String> {
        Some(format!("user {}", self.username))
    }

    fn read(&mut self) -> Result<Option<Account>> {
        self.teams = gitea::teams(&self.client)?;
        let Some(user) = self.find("users")? else {
            return Ok(None);
        };
        // An organization answers as a user too.
        if self.find("orgs")?.is_some() {
            return Ok(None);
        }
        self.found = user;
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
            .patch(self.admin_path()?)
            .json(&body)
            .send(permit)?;

        for membership in joined {
            self.client.put(membership).send(permit)?;
        }
        for membership in left {
            self.client.delete(membership).send(permit)?;
        }
        Ok(())
    }

    fn delete(&mut self, permit: &Permit) -> Result<()> {
        self.client.delete(self.admin_path()?).send(permit)?;
        Ok(())
    }

    fn password_works(&mut self, wanted: &Account) -> Result<bool> {
        if self.found["prohibit_login"] == Value::Bool(true) {
            self.is_password_unverifiable = true;
            return Ok(false);
        }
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
    /// The user or organization that has the name now. Gitea redirects a former name to whoever had it.
    fn find(&self, kind: &str) -> Result<Option<Value>> {
        let request = self.client.get(path(&[kind, self.username])?);
        let response = request.allow_statuses([404]).send()?;
        if response.status() == 404 {
            return Ok(None);
        }
        let found = response.json()?;
        if !gitea::text(&found, "username")?.eq_ignore_ascii_case(self.username) {
            return Ok(None);
        }
        Ok(Some(found))
    }

    fn admin_path(&self) -> Result<String> {
        path(&["admin", "users", self.username])
    }

    /// The path of the user's membership in each of these teams.
    fn memberships(&self, names: Vec<&String>) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for name in names {
            let team = self
                .teams
                .iter()
                .find(|team| team.name.eq_ignore_ascii_case(name));
            let Some(team) = team else {
                return Err(Error::msg(format!("there is no team {name}")).refused());
            };
            paths.push(path(&[
                "teams",
                &team.id.to_string(),
                "members",
                self.username,
            ])?);
        }
        Ok(paths)
    }
}
