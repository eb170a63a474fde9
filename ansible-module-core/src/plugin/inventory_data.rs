//! [`InventoryData`], the hosts, groups and variables that an inventory plugin returns.

use indexmap::{IndexMap, IndexSet};

use crate::{Dict, Error, Result, Value};

/// Hosts, groups and their variables, in the order in which they were added.
///
/// A host or group exists from the first time that any method names it. Adding it again merges the
/// variables, and the later value wins.
///
/// ```
/// use ansible_module_core::Dict;
/// use ansible_module_core::controller::InventoryData;
///
/// let mut inventory = InventoryData::new();
/// inventory.add_host("web1", Dict::new().with("ansible_host", "192.0.2.7"));
/// inventory.add_host_to_group("web1", "web");
/// inventory.add_group("production", Dict::new().with("monitored", true));
/// inventory.add_group_to_group("web", "production");
/// ```
#[derive(Clone, Debug, Default)]
pub struct InventoryData {
    hosts: IndexMap<String, Dict>,
    groups: IndexMap<String, Group>,
}

#[derive(Clone, Debug, Default)]
struct Group {
    variables: Dict,
    hosts: IndexSet<String>,
    children: IndexSet<String>,
}

impl InventoryData {
    /// An inventory with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a host with these variables. The name is taken as it is, with no port and no range.
    pub fn add_host(&mut self, name: &str, variables: Dict) {
        self.host(name).extend(variables);
    }

    /// Adds a group with these variables. Those of the group `all` apply to every host.
    pub fn add_group(&mut self, name: &str, variables: Dict) {
        self.group(name).variables.extend(variables);
    }

    /// Makes a host a member of a group.
    pub fn add_host_to_group(&mut self, host: &str, group: &str) {
        self.host(host);
        self.group(group).hosts.insert(host.into());
    }

    /// Makes a group a child of another.
    pub fn add_group_to_group(&mut self, child: &str, parent: &str) {
        self.group(child);
        self.group(parent).children.insert(child.into());
    }

    fn host(&mut self, name: &str) -> &mut Dict {
        self.hosts.entry(name.into()).or_default()
    }

    fn group(&mut self, name: &str) -> &mut Group {
        self.groups.entry(name.into()).or_default()
    }

    pub(super) fn validate_names(&self) -> Result<()> {
        for name in self.groups.keys() {
            validate_name("group", name)?;
        }
        for name in self.hosts.keys() {
            validate_name("host", name)?;
            // Ansible would give the host's variables to the group.
            if self.groups.contains_key(name) || name == "all" || name == "ungrouped" {
                return Err(Error::msg(format!(
                    "the host name {name:?} is also the name of a group"
                )));
            }
        }
        Ok(())
    }

    /// `{hosts: {NAME: VARIABLES}, groups: {NAME: {hosts, children, vars}}}`
    pub(super) fn into_value(self) -> Value {
        let mut groups = Dict::new();
        for (name, group) in self.groups {
            let entry = Dict::new()
                .with("hosts", group.hosts.into_iter().collect::<Value>())
                .with("children", group.children.into_iter().collect::<Value>())
                .with("vars", group.variables);
            groups.insert(name, entry);
        }
        let hosts: Dict = self.hosts.into_iter().collect();
        Dict::new()
            .with("hosts", hosts)
            .with("groups", groups)
            .into()
    }
}

/// Before 2.19 Ansible templates a name wherever it turns up, and no mark on it survives all those ways.
fn validate_name(kind: &str, name: &str) -> Result<()> {
    let problem = if name.trim().is_empty() {
        "is empty"
    } else if name.contains('{') || name.starts_with("#jinja2:") {
        "could be taken for a template"
    } else if name.contains(char::is_control) {
        "has a control character"
    } else {
        return Ok(());
    };
    Err(Error::msg(format!("the {kind} name {name:?} {problem}")))
}
