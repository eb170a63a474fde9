//! A resource behind a login.

use std::collections::BTreeSet;
use std::time::Duration;

use ansible_module_core::http::{Client, path};
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Changes, Policy, Properties, Resource, State, UpdatePassword};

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
    /// With `always` it is checked by logging in with it, in check mode too. If it differs, that counts as one failed
    /// login towards Vault's lockout.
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
        let mut user = UserOnServer {
            path: path(&["auth", "userpass", "users", &self.name])?,
            client: self.vault.client(ctx)?,
            vault: &self.vault,
            name: &self.name,
        };
        // Vault shows the policies under their former name too.
        let policy = Policy::new()
            .update_password(self.update_password)
            .may_lose(&["policies", "ttl"]);
        let outcome = ctx.reconcile_with(&mut user, self.state, &self.user, policy)?;
        Ok(outcome.into_properties())
    }
}

struct UserOnServer<'a> {
    vault: &'a Vault,
    client: Client,
    name: &'a str,
    path: String,
}

impl Resource for UserOnServer<'_> {
    type Properties = User;

    fn name(&self) -> Option<String> {
        Some(format!("user {}", self.name))
    }

    fn read(&mut self) -> Result<Option<User>> {
        let response = self.client.get(&self.path).allow_statuses([404]).send()?;
        if response.status() == 404 {
            return Ok(None);
        }
        Ok(Some(User::from_server(&response.json()?["data"])?))
    }

    fn create(&mut self, permit: &Permit, wanted: Changes<User>) -> Result<()> {
        self.update(permit, wanted)
    }

    fn update(&mut self, permit: &Permit, changes: Changes<User>) -> Result<()> {
        self.client.post(&self.path).json(&changes).send(permit)?;
        Ok(())
    }

    fn delete(&mut self, permit: &Permit) -> Result<()> {
        self.client.delete(&self.path).send(permit)?;
        Ok(())
    }

    fn password_works(&mut self, wanted: &User) -> Result<bool> {
        let password = wanted.password.as_ref().context("no password is given")?;
        self.vault.login_as(self.name, password)?.works()
    }
}
