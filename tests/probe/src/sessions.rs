//! A lookup, an inventory and an action that need a login.

use ansible_module_core::controller::{
    Action, Controller, Host, Inventory, InventoryData, Lookup, LookupContext,
};
use ansible_module_core::http::{Client, SendAs};
use ansible_module_core::prelude::*;
use ansible_module_core::session::{LoggedIn, Login, Session};

#[derive(ModuleArgs, Hash, Clone)]
struct Site {
    /// Address of the server.
    url: String,
    /// User to log in as.
    user: String,
}

impl Site {
    fn client(&self) -> Result<Client> {
        Ok(Client::new(&Default::default())?.base_url(&self.url))
    }

    fn get(&self, session: &LoggedIn, path: &str) -> Result<String> {
        let client = self.client()?.session(session, SendAs::Bearer);
        Ok(client.get(path).send()?.text().into())
    }
}

impl Login for Site {
    fn log_in(&self) -> Result<Session> {
        let client = self.client()?;
        let answer = client.get(format!("login?{}", self.user)).send()?;
        Ok(Session::new(answer.text()))
    }
}

/// Get pages of a site.
#[derive(ModuleArgs)]
#[module(name = "page")]
pub struct Page {
    #[arg(flatten)]
    site: Site,
}

impl Lookup for Page {
    type Term = String;
    type Item = String;

    fn run(
        self,
        paths: Vec<String>,
        ctx: &mut LookupContext,
        _: &Controller,
    ) -> Result<Vec<String>> {
        let session = ctx.session(self.site.clone())?;
        paths
            .iter()
            .map(|path| self.site.get(&session, path))
            .collect()
    }
}

/// Take a host from a site.
#[derive(ModuleArgs)]
#[module(name = "site")]
pub struct SiteHosts {
    #[arg(flatten)]
    site: Site,
}

impl Inventory for SiteHosts {
    fn run(self, ctx: &mut LookupContext, _: &Controller) -> Result<InventoryData> {
        let session = ctx.session(self.site.clone())?;
        let mut inventory = InventoryData::new();
        inventory.add_host(
            "listed",
            Dict::new().with("page", self.site.get(&session, "hosts")?),
        );
        Ok(inventory)
    }
}

/// Get a page of a site from the controller.
#[derive(ModuleArgs)]
#[module(name = "browse", read_only)]
pub struct Browse {
    #[arg(flatten)]
    site: Site,
}

impl Action for Browse {
    type Output = ();

    fn run(self, ctx: &mut Context, _: &Controller, _: &Host) -> Result<()> {
        let session = ctx.session(self.site.clone())?;
        self.site.get(&session, "action")?;
        Ok(())
    }
}
