//! A resource that is changed through a JSON API.

use ansible_module_core::http::{Client, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, PasswordCheck, Policy, Resource, Server, State, Stored, UpdatePassword,
};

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
        let mut users = Users {
            gitea: &self.gitea,
            client: self.gitea.admin_client()?,
            teams: Vec::new(),
        };
        let policy = Policy::new()
            .append(self.append)
            .update_password(self.update_password);
        let outcome = ctx.reconcile(
            &mut users,
            &self.username,
            self.state,
            &self.account,
            policy,
        )?;
        Ok(outcome.into_properties())
    }
}

struct Users<'a> {
    gitea: &'a Gitea,
    client: Client,
    /// The teams as they were last read.
    teams: Vec<Team>,
}

impl Resource for Users<'_> {
    type Key = String;
    type Properties = Account;

    fn server(&self) -> Server {
        Server::merges("user", &self.gitea.url)
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<Account>>> {
        self.teams = gitea::teams(&self.client)?;
        let Some(user) = self.find("users", name)? else {
            return Ok(None);
        };
        // An organization answers as a user too.
        if self.find("orgs", name)?.is_some() {
            return Ok(None);
        }
        Ok(Some(gitea::account(&user, &self.teams)?))
    }

    fn create(&mut self, permit: &Permit, name: &String, wanted: Changes<Account>) -> Result<()> {
        let body = wanted
            .body()
            .with("username", name)
            .with("must_change_password", false);
        let response = self.client.post("admin/users").json(&body).send(permit)?;
        // Gitea takes only some of the properties at creation.
        self.update(permit, name, &Stored::from_response(&response)?, wanted)
    }

    fn update(
        &mut self,
        permit: &Permit,
        name: &String,
        stored: &Stored<Account>,
        changes: Changes<Account>,
    ) -> Result<()> {
        // Gitea insists on being told again how the user signs in.
        let login_name = match stored["login_name"].as_str() {
            None | Some("") => name,
            Some(login_name) => login_name,
        };
        let body = changes
            .body()
            .with("login_name", login_name)
            .with("source_id", stored["source_id"].clone());
        self.client
            .patch(path(&["admin", "users", name])?)
            .json(&body)
            .send(permit)?;

        for team in changes.added(|account| &account.teams) {
            self.client.put(self.membership(team, name)?).send(permit)?;
        }
        for team in changes.removed(|account| &account.teams) {
            self.client
                .delete(self.membership(team, name)?)
                .send(permit)?;
        }
        Ok(())
    }

    fn delete(&mut self, permit: &Permit, name: &String, _: &Stored<Account>) -> Result<()> {
        self.client
            .delete(path(&["admin", "users", name])?)
            .send(permit)?;
        Ok(())
    }

    /// An unknown team must not leave half a user behind.
    fn check_changes(&mut self, name: &String, changes: &Changes<Account>) -> Result<()> {
        for team in changes.added(|account| &account.teams) {
            self.membership(team, name)?;
        }
        Ok(())
    }

    fn check_password(
        &mut self,
        name: &String,
        stored: &Stored<Account>,
        wanted: &Account,
    ) -> Result<PasswordCheck> {
        if stored["prohibit_login"] == Value::Bool(true) {
            return Ok(PasswordCheck::Unknown("the user may not sign in".into()));
        }
        let password = wanted.password.as_ref().context("no password is given")?;
        let client = self
            .gitea
            .anonymous_client()?
            .basic(name, password.expose());
        // A user who may not use the API gets 403, but only with the right password.
        let response = client.get("user").allow_statuses([401, 403]).send()?;
        Ok(match response.status() {
            401 => PasswordCheck::Differs,
            _ => PasswordCheck::Works,
        })
    }
}

impl Users<'_> {
    /// The user or organization that has the name now. Gitea redirects a former name to whoever had it.
    fn find(&self, kind: &str, name: &str) -> Result<Option<Value>> {
        let Some(response) = self.client.get(path(&[kind, name])?).send_optional()? else {
            return Ok(None);
        };
        let found = response.json()?;
        if !gitea::text(&found, "username")?.eq_ignore_ascii_case(name) {
            return Ok(None);
        }
        Ok(Some(found))
    }

    /// The path of a user's membership in a team.
    fn membership(&self, team: &str, user: &str) -> Result<String> {
        let is_named = |other: &&Team| other.name.eq_ignore_ascii_case(team);
        let found = self.teams.iter().find(is_named);
        let found = found.with_context(|| format!("there is no team {team}"))?;
        path(&["teams", &found.id.to_string(), "members", user])
    }
}
