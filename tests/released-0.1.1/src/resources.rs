//! A resource with a property of each kind, kept in a JSON file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::IpAddr;
use std::path::PathBuf;

use ansible_module_core::prelude::*;
use ansible_module_core::resource::*;
use ansible_module_core::{ByteSize, files};

/// Manage the account.
#[derive(ModuleArgs)]
#[module(name = "account", check_mode, sandbox)]
pub struct AccountModule {
    /// The file that holds it.
    path: PathBuf,
    /// Whether it exists.
    #[arg(default = State::Present)]
    state: State,
    /// Whether sets only grow.
    #[arg(default = false)]
    append: bool,
    /// When to set the password.
    #[arg(default = UpdatePassword::Always)]
    update_password: UpdatePassword,
    /// Whether to read the account again after a change.
    #[arg(default = true)]
    read_back: bool,
    #[arg(flatten)]
    account: Account,
}

#[derive(ModuleArgs, Properties, Clone, Debug, PartialEq)]
pub struct Account {
    /// Address.
    #[property(required_to_create, compare = str::eq_ignore_ascii_case)]
    pub email: Option<String>,
    /// Whether it is an administrator's.
    #[property(server_name = "isAdmin")]
    pub admin: Option<bool>,
    /// Where it lives.
    #[property(fixed)]
    pub region: Option<String>,
    /// What it costs.
    pub tier: Option<Tier>,
    /// Days until it expires.
    pub expiry: Option<Clearable<u32>>,
    /// Teams.
    pub teams: Option<BTreeSet<String>>,
    /// Domains.
    #[property(compare = Self::same_domain)]
    pub domains: Option<BTreeSet<String>>,
    /// Routes, in order.
    pub routes: Option<Vec<Route>>,
    /// Labels.
    pub labels: Option<BTreeMap<String, Clearable<String>>>,
    /// Anything else.
    pub extra: Option<Dict>,
    /// Quota.
    pub quota: Option<Quota>,
    #[arg(flatten)]
    pub network: Network,
    /// A key that the server tells.
    pub api_key: Option<Secret<String>>,
    /// A password that it does not.
    #[property(write_only)]
    pub password: Option<Secret<String>>,
}

impl Account {
    fn same_domain(left: &str, right: &str) -> bool {
        left.trim_end_matches('.') == right.trim_end_matches('.')
    }
}

#[derive(Choices, Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    Silver,
    Gold,
}

#[derive(ModuleArgs, Properties, Clone, Debug, PartialEq)]
pub struct Quota {
    /// Where warnings start.
    #[property(server_name = "softLimit", read_as = "soft_limit")]
    pub soft: Option<ByteSize>,
    /// Where writes fail.
    pub hard: Option<ByteSize>,
}

#[derive(ModuleArgs, Properties, Clone, Debug, PartialEq)]
pub struct Network {
    /// Address to listen on.
    pub listen: Option<IpAddr>,
    /// Weights by name.
    pub weights: Option<HashMap<String, f64>>,
}

#[derive(ModuleArgs, Clone, Debug, PartialEq)]
pub struct Route {
    /// Port.
    pub port: u16,
    /// Remark.
    pub remark: Option<String>,
}

impl Module for AccountModule {
    type Output = Option<Account>;

    fn run(self, ctx: &mut Context) -> Result<Option<Account>> {
        let mut stored = Stored { path: self.path };
        // A policy is `Copy`, `Debug` and `Default`.
        let usual = Policy::default();
        ctx.debug(format!("{usual:?}").len());
        let policy = usual
            .append(self.append)
            .update_password(self.update_password)
            .read_back(self.read_back);
        let _still_there: (Policy, Policy) = (usual, Policy::new());

        let outcome: Outcome<Account> = match self.state {
            State::Present => ctx.reconcile_with(&mut stored, State::Present, &self.account, policy)?,
            State::Absent => ctx.reconcile(&mut stored, State::Absent, &self.account)?,
        };
        assert_eq!(outcome.changed(), ctx.changed(), "{outcome:?}");
        Ok(outcome.into_properties())
    }
}

pub struct Stored {
    path: PathBuf,
}

impl Stored {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn object(&self) -> Result<Option<Value>> {
        match files::read(&self.path).context(self.name())? {
            Some(bytes) => Ok(Some(String::from_utf8(bytes)?.parse()?)),
            None => Ok(None),
        }
    }

    /// Keeps the request beside the account, for the tests to read.
    fn write(&self, _: &Permit, changes: &Changes<Account>) -> Result<()> {
        let body: Dict = changes.body();
        assert_eq!(Value::from_serialize(changes)?, body.clone().into());
        assert_eq!(changes.values().to_server(), body);
        let added: Vec<&String> = changes.added(|account| &account.teams);
        let removed: Vec<&String> = changes.removed(|account| &account.teams);
        let request = Dict::new().with("body", body).with("added", added).with("removed", removed);
        std::fs::write(self.path.with_extension("request"), request.to_string())?;

        let mut whole = changes.after().to_server();
        if let Some(old) = self.object()?
            && !whole.contains_key("password")
        {
            whole.insert("password", old["password"].clone());
        }
        let text = whole.to_string().replace("softLimit", "soft_limit");
        Ok(std::fs::write(&self.path, text)?)
    }
}

impl Resource for Stored {
    type Properties = Account;

    fn read(&mut self) -> Result<Option<Account>> {
        self.object()?.as_ref().map(Account::from_server).transpose()
    }

    fn create(&mut self, permit: &Permit, wanted: Changes<Account>) -> Result<()> {
        self.write(permit, &wanted)
    }

    fn update(&mut self, permit: &Permit, changes: Changes<Account>) -> Result<()> {
        self.write(permit, &changes)
    }

    fn delete(&mut self, permit: &Permit) -> Result<()> {
        permit.secret("a receipt".to_owned());
        Ok(std::fs::remove_file(&self.path)?)
    }

    fn password_works(&mut self, wanted: &Account) -> Result<bool> {
        let stored = self.object()?.context("it is gone")?;
        let given = wanted.password.as_ref().map(|word| word.expose().as_str());
        Ok(stored["password"].as_str() == given)
    }
}

/// The trait can be a trait object.
pub fn exists(resource: &mut dyn Resource<Properties = Account>) -> Result<bool> {
    Ok(resource.read()?.is_some())
}

/// Read the account.
#[derive(ModuleArgs)]
#[module(name = "account_info", read_only, sandbox)]
pub struct AccountInfo {
    /// The file that holds it.
    path: PathBuf,
}

#[derive(ModuleOutput)]
pub struct Found {
    /// Whether there is an account.
    exists: bool,
    #[output(flatten)]
    account: Option<Account>,
}

impl Module for AccountInfo {
    type Output = Found;

    fn run(self, ctx: &mut Context) -> Result<Found> {
        let mut stored = Stored { path: self.path };
        let account = ctx.read_resource(&mut stored)?;
        Ok(Found { exists: exists(&mut stored)?, account })
    }
}
