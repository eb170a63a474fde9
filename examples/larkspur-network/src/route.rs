//! A static route, and its line in FRR's configuration. Each part is typed, so no value can become a second command.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::net::IpAddr;
use std::num::NonZeroU8;

use ansible_module_core::CustomArg;
use ansible_module_core::prelude::*;
use ipnet::IpNet;

/// The longest name that Linux gives an interface.
const MAX_INTERFACE_LENGTH: usize = 15;

/// What stands in an interface's place to discard the packets.
const DISCARDS: [&str; 3] = ["blackhole", "reject", "Null0"];

/// The settings that a route's line can have where an interface would be.
const SETTINGS: [&str; 12] = [
    "bfd",
    "color",
    "from",
    "label",
    "metric",
    "nexthop-vrf",
    "onlink",
    "segments",
    "table",
    "tag",
    "vrf",
    "weight",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Destination(IpNet);

impl CustomArg for Destination {
    type Base = String;

    fn from_base(text: String) -> Result<Self> {
        let network: IpNet = text
            .parse()
            .ok()
            .context("it is no network, such as 192.0.2.0/24")?;
        if network != network.trunc() {
            return Err(Error::msg(format!(
                "it names a host; its network is {}",
                network.trunc()
            )));
        }
        Ok(Self(network))
    }

    fn to_base(&self) -> String {
        self.to_string()
    }
}

impl Display for Destination {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Destination {
    pub fn is_ipv4(&self) -> bool {
        self.0.addr().is_ipv4()
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Interface(String);

impl CustomArg for Interface {
    type Base = String;

    fn from_base(name: String) -> Result<Self> {
        let is_plain =
            |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
        let starts_with_letter = name.starts_with(|first: char| first.is_ascii_alphabetic());
        if !starts_with_letter || !name.chars().all(is_plain) || name.len() > MAX_INTERFACE_LENGTH {
            return Err(Error::msg(
                "a name starts with a letter, and has up to 15 letters, digits, `.`, `_` and `-`",
            ));
        }
        if name.eq_ignore_ascii_case("Null0") {
            return Ok(Self("Null0".to_owned()));
        }
        if DISCARDS.contains(&name.as_str()) {
            return Ok(Self(name));
        }
        // FRR takes the start of a keyword for the keyword.
        let mut keywords = SETTINGS.iter().chain(&DISCARDS);
        match keywords.find(|keyword| keyword.starts_with(&name)) {
            Some(keyword) => Err(Error::msg(format!(
                "FRR would take it for the keyword `{keyword}`"
            ))),
            None => Ok(Self(name)),
        }
    }

    fn to_base(&self) -> String {
        self.0.clone()
    }
}

#[derive(ModuleArgs, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[module(required_one_of(address, interface))]
pub struct NextHop {
    /// Address of the next router.
    pub address: Option<IpAddr>,
    /// Interface to send through, or V(blackhole), V(reject) or V(Null0) to discard the packets.
    interface: Option<Interface>,
    /// Administrative distance.
    #[arg(default = 1)]
    distance: NonZeroU8,
}

impl NextHop {
    /// From the words after a line's destination. `None` if they have more, such as a tag.
    pub fn parse(words: &[&str]) -> Option<Self> {
        let mut hop = Self {
            address: None,
            interface: None,
            distance: NonZeroU8::MIN,
        };
        let mut rest = words;
        if let Ok(address) = rest.first()?.parse() {
            hop.address = Some(address);
            rest = &rest[1..];
        }
        if let Some((last, before)) = rest.split_last()
            && let Ok(distance) = last.parse()
        {
            hop.distance = distance;
            rest = before;
        }
        match rest {
            [] => {}
            [name] => hop.interface = Some(Interface::from_base(name.to_string()).ok()?),
            _ => return None,
        }
        Some(hop)
    }

    pub fn discards(&self) -> bool {
        match &self.interface {
            Some(Interface(name)) => DISCARDS.contains(&name.as_str()),
            None => false,
        }
    }

    /// FRR knows a next hop by this alone, so a line with another distance replaces the old one.
    ///
    /// All ways to discard are one next hop to it.
    pub fn has_same_gateway(&self, other: &Self) -> bool {
        if self.discards() && other.discards() {
            return true;
        }
        self.address == other.address && self.interface == other.interface
    }

    /// At one distance, FRR either forwards or discards.
    pub fn excludes(&self, other: &Self) -> bool {
        self.distance == other.distance && self.discards() != other.discards()
    }

    fn line(&self, destination: &Destination) -> String {
        let family = if destination.is_ipv4() { "ip" } else { "ipv6" };
        let mut line = format!("{family} route {destination}");
        if let Some(address) = self.address {
            line += &format!(" {address}");
        }
        if let Some(Interface(name)) = &self.interface {
            line += &format!(" {name}");
        }
        format!("{line} {}", self.distance)
    }
}

/// The lines that change some routes, in two rounds.
#[derive(Default)]
pub struct Commands {
    /// The new next hops. They come first, so that each destination stays reachable.
    pub first: Vec<String>,
    /// The removals, and the new next hops that an old one has excluded.
    pub second: Vec<String>,
}

impl Commands {
    /// Adds what turns one set of next hops into another.
    pub fn change(
        &mut self,
        destination: &Destination,
        before: &BTreeSet<NextHop>,
        after: &BTreeSet<NextHop>,
    ) {
        let mut in_place = BTreeSet::new();
        let mut waiting = Vec::new();
        for hop in after {
            if before.iter().any(|old| old.excludes(hop)) {
                waiting.push(hop.line(destination));
                continue;
            }
            if !before.contains(hop) {
                self.first.push(hop.line(destination));
            }
            in_place.insert(hop.clone());
        }
        for hop in not_named_in(&in_place, before) {
            self.second.push(format!("no {}", hop.line(destination)));
        }
        self.second.extend(waiting);
    }
}

/// Those of `hops` whose gateway `named` lacks.
pub fn not_named_in(named: &BTreeSet<NextHop>, hops: &BTreeSet<NextHop>) -> BTreeSet<NextHop> {
    let mut others = hops.clone();
    others.retain(|hop| !named.iter().any(|other| other.has_same_gateway(hop)));
    others
}
