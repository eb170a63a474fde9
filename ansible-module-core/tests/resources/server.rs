//! A module with a property of each kind, and the server that it manages.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    self, Changes, Clearable, PasswordCheck, Policy, Properties, Resource, State, Stored,
    UpdatePassword,
};

#[derive(Default)]
pub struct Server {
    pub account: Option<Dict>,
    /// Each write, as `{method, body, added, removed}`.
    pub writes: Vec<Dict>,
    /// A key that the server accepts and does not store.
    pub ignores: Option<&'static str>,
    pub can_check_passwords: bool,
}

thread_local! {
    pub static SERVER: RefCell<Server> = RefCell::default();
}

/// Manage the account.
#[derive(ModuleArgs)]
#[module(name = "account", check_mode)]
pub struct AccountModule {
    /// Whether it exists.
    #[arg(default = "present")]
    state: State,
    /// Whether sets only grow.
    #[arg(default = false)]
    append: bool,
    /// When to set the password.
    #[arg(default = "always")]
    update_password: UpdatePassword,
    /// How long a change has to show.
    wait: Option<std::time::Duration>,
    #[arg(flatten)]
    account: Account,
}

#[derive(ModuleArgs, Properties)]
pub struct Account {
    /// Address.
    #[property(required_to_create, compare = str::eq_ignore_ascii_case)]
    email: Option<String>,
    /// Whether it is an administrator's.
    #[property(server_name = "isAdmin")]
    admin: Option<bool>,
    /// Where it lives.
    #[property(fixed)]
    region: Option<String>,
    /// Days until it expires.
    expiry: Option<Clearable<u32>>,
    /// Teams.
    teams: Option<BTreeSet<String>>,
    /// Domains.
    #[property(compare = same_domain)]
    domains: Option<BTreeSet<String>>,
    /// Routes, in order.
    routes: Option<Vec<Route>>,
    /// Labels.
    labels: Option<BTreeMap<String, Clearable<String>>>,
    /// Anything else.
    extra: Option<Dict>,
    /// Quota.
    quota: Option<Quota>,
    /// A key that the server tells.
    pub api_key: Option<Secret<String>>,
    /// A password that it does not.
    #[property(write_only)]
    password: Option<Secret<String>>,
}

#[derive(ModuleArgs, Properties)]
struct Quota {
    /// Where warnings start.
    #[property(server_name = "softLimit")]
    soft: Option<u32>,
    /// Where writes fail.
    #[property(required_to_create)]
    hard: Option<u32>,
}

#[derive(ModuleArgs)]
struct Route {
    /// Port.
    port: u16,
    /// Token.
    token: Option<Secret<String>>,
    /// Anything else.
    extra: Option<Dict>,
}

fn same_domain(left: &str, right: &str) -> bool {
    left.trim_end_matches('.') == right.trim_end_matches('.')
}

impl Module for AccountModule {
    type Output = Option<Account>;

    fn run(self, ctx: &mut Context) -> Result<Option<Account>> {
        let policy = Policy::new()
            .append(self.append)
            .update_password(self.update_password)
            .wait(self.wait);
        SERVER.with_borrow_mut(|server| {
            Ok(ctx
                .reconcile(server, &(), self.state, &self.account, policy)?
                .into_properties())
        })
    }
}

impl Server {
    fn write(&mut self, method: &str, changes: &Changes<Account>) -> Result<()> {
        let mut body = Value::from_serialize(changes)?;
        let write = Dict::new()
            .with("method", method)
            .with("body", body.clone())
            .with("added", changes.added(|account| &account.teams))
            .with("removed", changes.removed(|account| &account.teams))
            .with(
                "whole",
                ansible_module_core::OutputType::to_output(changes.after()),
            );
        self.writes.push(write);
        if let (Value::Dict(body), Some(key)) = (&mut body, self.ignores) {
            body.remove(key);
        }
        let merged = merge_patch(self.account.take().into(), body);
        self.account = merged.as_dict().cloned();
        Ok(())
    }
}

/// RFC 7386.
fn merge_patch(target: Value, patch: Value) -> Value {
    let Value::Dict(patch) = patch else {
        return patch;
    };
    let mut merged = target.as_dict().cloned().unwrap_or_default();
    for (key, value) in patch {
        let old = merged.remove(&key).unwrap_or_default();
        if !value.is_null() {
            merged.insert(key, merge_patch(old, value));
        }
    }
    merged.into()
}

impl Resource for Server {
    type Key = ();
    type Properties = Account;

    fn server(&self) -> resource::Server {
        resource::Server::merges("account", &crate::fake::address())
    }

    fn read(&mut self, _: &()) -> Result<Option<Stored<Account>>> {
        match &self.account {
            Some(account) => Ok(Some(Stored::from_server(&account.clone().into())?)),
            None => Ok(None),
        }
    }

    fn create(&mut self, _: &Permit, _: &(), wanted: Changes<Account>) -> Result<()> {
        self.write("POST", &wanted)
    }

    fn update(
        &mut self,
        _: &Permit,
        _: &(),
        _: &Stored<Account>,
        changes: Changes<Account>,
    ) -> Result<()> {
        self.write("PATCH", &changes)
    }

    fn delete(&mut self, _: &Permit, _: &(), _: &Stored<Account>) -> Result<()> {
        self.writes.push(Dict::new().with("method", "DELETE"));
        if self.ignores.is_none() {
            self.account = None;
        }
        Ok(())
    }

    fn check_password(
        &mut self,
        _: &(),
        _: &Stored<Account>,
        wanted: &Account,
    ) -> Result<PasswordCheck> {
        let stored = self
            .account
            .as_ref()
            .and_then(|account| account["password"].as_str());
        let given = wanted
            .password
            .as_ref()
            .map(|password| password.expose().as_str());
        if self.can_check_passwords && stored == given {
            return Ok(PasswordCheck::Works);
        }
        Ok(PasswordCheck::Differs)
    }
}
