//! A router's static routes, as a set.

use std::collections::{BTreeMap, BTreeSet};

use ansible_module_core::CustomArg;
use ansible_module_core::connection::Connection;
use ansible_module_core::prelude::*;
use ansible_module_core::resource::{
    Changes, Properties, Resource, ResourceSet, Server, Stored, Write,
};

use crate::route::{Commands, Destination, NextHop};
use crate::shell;

#[derive(ModuleArgs, Properties)]
pub struct Hops {
    /// Where its packets go.
    #[property(exact)]
    pub next_hops: Option<BTreeSet<NextHop>>,
}

pub fn hops_of(route: Option<&Hops>) -> BTreeSet<NextHop> {
    route
        .and_then(|hops| hops.next_hops.clone())
        .unwrap_or_default()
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

    /// Takes each destination with its route before and after.
    fn configure<'a>(
        &mut self,
        permit: &Permit,
        routes: impl IntoIterator<Item = (Destination, Option<&'a Hops>, Option<&'a Hops>)>,
    ) -> Result<()> {
        let mut commands = Commands::default();
        for (destination, before, after) in routes {
            commands.change(&destination, &hops_of(before), &hops_of(after));
        }
        self.has_written = true;
        // No old next hop is removed unless FRR has taken all of the first round.
        shell::configure(&self.device, permit, &commands.first)?;
        shell::configure(&self.device, permit, &commands.second)
    }
}

impl Resource for Router {
    type Key = Destination;
    type Properties = Hops;

    fn server(&self) -> Server {
        Server::by_hand("route", self.device.address())
            .reads_by_listing()
            .batched()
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
        self.configure(permit, [(*destination, None, Some(wanted.after()))])
    }

    fn update(
        &mut self,
        permit: &Permit,
        destination: &Destination,
        stored: &Stored<Hops>,
        changes: Changes<Hops>,
    ) -> Result<()> {
        self.configure(
            permit,
            [(
                *destination,
                Some(stored.properties()),
                Some(changes.after()),
            )],
        )
    }

    fn delete(
        &mut self,
        permit: &Permit,
        destination: &Destination,
        stored: &Stored<Hops>,
    ) -> Result<()> {
        self.configure(permit, [(*destination, Some(stored.properties()), None)])
    }

    /// FRR would refuse this only when the old next hop is gone.
    fn check_changes(&mut self, _: &Destination, changes: &Changes<Hops>) -> Result<()> {
        let hops = hops_of(Some(changes.after()));
        for hop in &hops {
            if hops.iter().any(|other| other.excludes(hop)) {
                return Err(Error::msg(
                    "it cannot both forward and discard at the same distance",
                ));
            }
        }
        Ok(())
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

    fn write_batch(
        &mut self,
        permit: &Permit,
        writes: Vec<(Destination, Write<Hops>)>,
    ) -> Result<()> {
        let routes = writes.iter().map(|(destination, write)| match write {
            Write::Create(wanted) => (*destination, None, Some(wanted.after())),
            Write::Update(stored, changes) => (
                *destination,
                Some(stored.properties()),
                Some(changes.after()),
            ),
            Write::Delete(stored) => (*destination, Some(stored.properties()), None),
        });
        self.configure(permit, routes)
    }
}
