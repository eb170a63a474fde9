//! What the macros write down about a property of a resource.

use super::Literal;
use crate::Value;

/// The settings of `#[property(..)]`.
#[derive(Clone, Copy, Default)]
pub struct PropertyDecl {
    /// The server's name for it, if that is not the option's.
    pub server_name: Option<&'static str>,
    /// The server's name for it in answers, if that is yet another.
    pub read_as: Option<&'static str>,
    /// What it means if the server's answer lacks it.
    pub if_missing: Option<Literal>,
    /// Whether the resource cannot be created without it.
    pub required_to_create: bool,
    /// When it can be changed.
    pub changes: Changeable,
    /// Whether it is a secret that the server never tells.
    pub write_only: bool,
    /// Whether it is sent at creation, and never compared.
    pub create_only: bool,
    /// Whether the server makes it, so that it is never sent.
    pub computed: bool,
    /// Whether what the task's mapping lacks, or an item of its list, is removed.
    pub exact: bool,
    /// The suboption that tells the items of a list apart.
    pub item_key: Option<&'static str>,
    /// Whether it is a name in a task, and an id on the server.
    pub is_reference: bool,
    /// The key under which the server has a reference's id, if it wraps each in an object.
    pub link: Option<&'static str>,
    /// The author's test of whether two single values mean the same.
    pub compare: Option<fn(&Value, &Value) -> bool>,
}

/// When a property of an existing resource can be changed.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Changeable {
    /// At any time.
    #[default]
    Always,
    /// While it has no value.
    UntilSet,
    /// Not at all.
    Never,
}

impl PropertyDecl {
    /// A field without the attribute.
    pub const PLAIN: Self = Self {
        server_name: None,
        read_as: None,
        if_missing: None,
        required_to_create: false,
        changes: Changeable::Always,
        write_only: false,
        create_only: false,
        computed: false,
        exact: false,
        item_key: None,
        is_reference: false,
        link: None,
        compare: None,
    };

    /// Whether the server's value is compared with the task's.
    pub(crate) const fn is_compared(&self) -> bool {
        !self.write_only && !self.create_only && !self.computed
    }
}
