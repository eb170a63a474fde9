//! A resource behind a login.

use std::collections::BTreeSet;
use std::time::Duration;

use ansible_module_core::http::{Client, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, PasswordCheck, Policy, Properties, Resource, Server, State, Stored, UpdatePassword,
};

use crate::vault::Vault;

/// Manage a user of Vault's method `userpass`.
///
/// A property that the task leaves out stays as it is. All tasks of a run share one token.
#[derive(ModuleArgs)]
#[module(name = "vault_user", group = "vault", check_mode, sandbox, examples = include_str!("vault_user.yml"))]
pub struct VaultUser {
    #[arg(flatten)]
    vault: Vault,
    /// Name of the user.
    name: String,
    /// Whether the user should exist.
    #[arg(default = State::Present)]
    state: State,
    #[arg(flatten)]
    user: User,
    /// When to set the password.
    ///
    /// With `always` it is checked by logging in with it. Check mode does not log in, since failed logins lock a user
    /// out, and so it predicts a change.
    #[arg(default = UpdatePassword::Always)]
    update_password: UpdatePassword,
}

#[derive(ModuleArgs, Properties)]
pub struct User {
    /// Password.
    #[property(write_only, required_to_create)]
    password: Option<Secret<String>>,
    /// How long the user's tokens last. Zero stands for Vault's default.
    #[property(compare = same_whole_seconds)]
    token_ttl: Option<Duration>,
    /// Policies that the user's tokens have.
    #[property(compare = str::eq_ignore_ascii_case)]
    token_policies: Option<BTreeSet<String>>,
}

fn same_whole_seconds(left: &Duration, right: &Duration) -> bool {
    left.as_secs() == right.as_secs()
}

impl Module for VaultUser {
    type Output = Option<User>;

    fn run(self, ctx: &mut Context) -> Result<Option<User>> {
        // Vault would take what follows a slash for one of the user's settings.
        if self.name.contains('/') {
            return Err(Error::msg("a user's name cannot hold a slash"));
        }
        let mut users = Users {
            client: self.vault.client(ctx)?,
            vault: &self.vault,
            is_dry_run: ctx.check_mode(),
            has_failed_login: false,
        };
        let policy = Policy::new().update_password(self.update_password);
        let outcome = ctx.reconcile(&mut users, &self.name, self.state, &self.user, policy)?;
        Ok(outcome.into_properties())
    }
}

struct Users<'a> {
    vault: &'a Vault,
    client: Client,
    is_dry_run: bool,
    has_failed_login: bool,
}

fn user_path(name: &str) -> Result<String> {
    path(&["auth", "userpass", "users", name])
}

impl Resource for Users<'_> {
    type Key = String;
    type Properties = User;

    fn server(&self) -> Server {
        // Vault shows two of the properties under their former names too.
        Server::replaces_keys("user", &self.vault.url).may_lose(&["policies", "ttl"])
    }

    fn read(&mut self, name: &String) -> Result<Option<Stored<User>>> {
        match self.client.get(user_path(name)?).send_optional()? {
            Some(response) => Ok(Some(Stored::from_server(&response.json()?["data"])?)),
            None => Ok(None),
        }
    }

    fn create(&mut self, permit: &Permit, name: &String, wanted: Changes<User>) -> Result<()> {
        self.client
            .post(user_path(name)?)
            .json(&wanted)
            .send(permit)?;
        Ok(())
    }

    fn update(
        &mut self,
        permit: &Permit,
        name: &String,
        _: &Stored<User>,
        changes: Changes<User>,
    ) -> Result<()> {
        let password = changes.values().password.clone();
        self.create(permit, name, changes)?;
        // Only a good login makes Vault forget the failed one. Five new passwords in a row would lock the user out.
        if self.has_failed_login
            && let Some(password) = password
        {
            self.vault.login_as(name, &password)?.check()?;
        }
        Ok(())
    }

    fn delete(&mut self, permit: &Permit, name: &String, _: &Stored<User>) -> Result<()> {
        self.client.delete(user_path(name)?).send(permit)?;
        Ok(())
    }

    fn check_password(
        &mut self,
        name: &String,
        stored: &Stored<User>,
        wanted: &User,
    ) -> Result<PasswordCheck> {
        if self.is_dry_run {
            let reason = "a dry run does not try it, as failed logins lock the user out";
            return Ok(PasswordCheck::Unknown(reason.into()));
        }
        if stored["token_no_default_policy"] == Value::Bool(true) {
            let reason = "with token_no_default_policy, a login would leave a token that may not revoke itself";
            return Ok(PasswordCheck::Unknown(reason.into()));
        }
        let password = wanted.password.as_ref().context("no password is given")?;
        let check = self.vault.login_as(name, password)?.check()?;
        self.has_failed_login = check == PasswordCheck::Differs;
        Ok(check)
    }
}
