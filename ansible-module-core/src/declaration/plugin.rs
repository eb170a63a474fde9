//! A plugin as a whole: its kind, its options and what it returns, and the crate that it comes from.

use super::{ReturnDecl, StructDecl};

/// The kinds of plugin that an executable can hold.
///
/// Match on it without a catch-all arm, so that a new kind shows every place that must decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PluginKind {
    /// A task that runs on the managed host.
    Module,
    /// A task that runs on the controller.
    Action,
    /// A Jinja filter.
    Filter,
    /// A Jinja test.
    Test,
    /// A lookup.
    Lookup,
    /// A source of hosts and groups.
    Inventory,
}

impl PluginKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Module,
        Self::Action,
        Self::Filter,
        Self::Test,
        Self::Lookup,
        Self::Inventory,
    ];

    /// The keys of an inventory file that Ansible reads itself: `plugin`, and the options of its
    /// documentation fragments `constructed` and `inventory_cache`.
    pub const ANSIBLE_INVENTORY_KEYS: &[&str] = &[
        "plugin",
        "compose",
        "groups",
        "keyed_groups",
        "leading_separator",
        "strict",
        "use_extra_vars",
        "cache",
        "cache_connection",
        "cache_plugin",
        "cache_prefix",
        "cache_timeout",
    ];

    /// Ansible's name for it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Action => "action",
            Self::Filter => "filter",
            Self::Test => "test",
            Self::Lookup => "lookup",
            Self::Inventory => "inventory",
        }
    }

    /// The kind with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// Whether a playbook uses it as a task.
    pub const fn is_task(self) -> bool {
        match self {
            Self::Module | Self::Action => true,
            Self::Filter | Self::Test | Self::Lookup | Self::Inventory => false,
        }
    }

    /// Whether it runs on the controller, and not on the managed host.
    pub const fn runs_on_controller(self) -> bool {
        match self {
            Self::Module => false,
            Self::Action | Self::Filter | Self::Test | Self::Lookup | Self::Inventory => true,
        }
    }

    /// Whether its options can also come from variables and from `ansible.cfg`.
    pub const fn is_configurable(self) -> bool {
        match self {
            Self::Lookup | Self::Inventory => true,
            Self::Module | Self::Action | Self::Filter | Self::Test => false,
        }
    }
}

impl std::fmt::Display for PluginKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(self.name())
    }
}

/// All that is known about a plugin without running it.
#[derive(Clone, Copy)]
pub struct PluginDecl {
    /// What kind of plugin it is.
    pub kind: PluginKind,
    /// Its struct of options, which also has its name and its doc comment.
    pub declared: &'static StructDecl,
    /// What it returns.
    pub returns: ReturnDecl,
}

impl PluginDecl {
    /// Its short name. `main!` checks that it has one.
    pub fn name(&self) -> &'static str {
        self.declared.name.unwrap_or_default()
    }
}

/// Cargo's metadata, for the documentation. [`package!`](crate::package) makes one.
#[derive(Clone, Copy, Debug)]
pub struct Package {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) authors: &'static str,
    pub(crate) collection: Option<&'static str>,
}

/// The constructor behind `package!`. `collection` is known only in a build by `cargo ansible`.
pub const fn package(
    name: &'static str,
    version: &'static str,
    authors: &'static str,
    collection: Option<&'static str>,
) -> Package {
    Package {
        name,
        version,
        authors,
        collection,
    }
}
