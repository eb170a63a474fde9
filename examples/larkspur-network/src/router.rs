//! A router's static routes, as a set.

use std::collections::{BTreeMap, BTreeSet};

use ansible_module_core::CustomArg;
use ansible_module_core::connection::Connection;
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Changes, Properties, Resource, ResourceSet, Server, Stored};

use crate::route::{self, Destination, NextHop};

#[derive(ModuleArgs, Properties)]
pub struct Hops {
    /// Where its packets go.
    pub next_hops: Option<BTreeSet<NextHop>>,
}

pub type Table = BTreeMap<Destination, BTreeSet<NextHop>>;

pub struct Router {
    device: Connection,
    /// The routes as they were last read.
    pub table: Table,
    /// The destinations that have a route with more than a `NextHop` holds. They are not in `table`.
    pub unmanaged: BTreeSet<Destination>,
    has_written: bool,
}

impl Router {
    pub fn connect(device: Connection) -> Result<Self> {
        let config = device.call("get_config").query()?;
        let config = config.as_str().unwrap_or_default();
        // After a timeout, the late answer to another command may come in its place.
        if config.lines().last() != Some("end") {
            return Err(Error::msg(
                "the router did not send its whole configuration",
            ));
        }

        let (mut table, mut unmanaged) = (Table::new(), BTreeSet::new());
        for line in config.lines() {
            // The routes of other VRFs are indented, and so do not match.
            let words: Vec<&str> = line.trim_end().split(' ').collect();
            let ["ip" | "ipv6", "route", destination, rest @ ..] = &words[..] else {
                continue;
            };
            let destination = Destination::from_base(destination.to_string())
                .with_context(|| format!("cannot read `{line}`"))?;
            match NextHop::parse(rest) {
                Some(hop) => table.entry(destination).or_default().insert(hop),
                None => unmanaged.insert(destination),
            };
        }
        table.retain(|destination, _| !unmanaged.contains(destination));
        Ok(Self {
            device,
            table,
            unmanaged,
            has_written: false,
        })
    }

    fn configure(
        &mut self,
        permit: &Permit,
        destination: &Destination,
        wanted: &Option<BTreeSet<NextHop>>,
    ) -> Result<()> {
        let none = BTreeSet::new();
        let before = self.table.get(destination).unwrap_or(&none);
        let commands = route::commands(destination, before, wanted.as_ref().unwrap_or(&none));
        self.has_written = true;
        let answer = self.device.call("edit_config").arg(commands).run(permit)?;

        // The connection takes only some of FRR's complaints for errors.
        for response in answer["response"].as_list().unwrap_or_default() {
            if let Some(complaint) = response.as_str().and_then(|text| text.strip_prefix('%')) {
                return Err(Error::msg(format!("the router says: {}", complaint.trim())));
            }
        }
        Ok(())
    }
}

impl Resource for Router {
    type Key = Destination;
    type Properties = Hops;

    fn server(&self) -> Server {
        Server::by_hand("route", self.device.address()).reads_by_listing()
    }

    fn read(&mut self, destination: &Destination) -> Result<Option<Stored<Hops>>> {
        let mut routes = self.list()?;
        routes.retain(|(listed, _)| listed == destination);
        Ok(routes.pop().map(|(_, hops)| hops))
    }

    fn create(
        &mut self,
        permit: &Permit,
        destination: &Destination,
        wanted: Changes<Hops>,
    ) -> Result<()> {
        self.configure(permit, destination, &wanted.values().next_hops)
    }

    fn update(
        &mut self,
        permit: &Permit,
        destination: &Destination,
        _: &Stored<Hops>,
        changes: Changes<Hops>,
    ) -> Result<()> {
        self.configure(permit, destination, &changes.values().next_hops)
    }

    fn delete(
        &mut self,
        permit: &Permit,
        destination: &Destination,
        _: &Stored<Hops>,
    ) -> Result<()> {
        self.configure(permit, destination, &None)
    }
}

impl ResourceSet for Router {
    fn list(&mut self) -> Result<Vec<(Destination, Stored<Hops>)>> {
        if self.has_written {
            *self = Self::connect(self.device.clone())?;
        }
        let mut routes = Vec::new();
        for (destination, hops) in &self.table {
            let next_hops = Some(hops.clone());
            routes.push((*destination, Hops { next_hops }.into()));
        }
        Ok(routes)
    }

    fn may_purge(&self, _: &Destination, _: &Stored<Hops>) -> bool {
        true
    }
}
