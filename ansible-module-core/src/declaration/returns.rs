//! What the macros write down about the values that a plugin returns.

use super::{Kind, Literal, RemovalDecl, StructDecl, same};

/// The type of a returned value.
#[derive(Clone, Copy)]
pub struct ReturnDecl {
    /// Ansible's name for it.
    pub kind: Kind,
    /// Whether it may be null.
    pub optional: bool,
    /// The type of a list's elements or of a typed mapping's values.
    pub item: Option<&'static ReturnDecl>,
    /// The fields of a struct.
    pub fields: &'static [ReturnField],
    /// For a struct that derives `Properties`, its options. It returns those that are no secret.
    pub properties: Option<&'static StructDecl>,
}

/// A field of a struct that derives `ModuleOutput`.
#[derive(Clone, Copy)]
pub struct ReturnField {
    /// Its key in the result.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// The options that the doc comment names in `O(..)` markup.
    pub mentions: &'static [&'static str],
    /// Its type.
    pub ty: ReturnDecl,
    /// Where its value goes.
    pub placement: Placement,
    /// Whether a `None` is left out, and not returned as null.
    pub omit_none: bool,
    /// When it is returned, if the author says.
    pub returned: Option<&'static str>,
    /// A value for the documentation.
    pub sample: Option<Literal>,
    /// The version of the collection that brought it.
    pub version_added: Option<&'static str>,
    /// When it goes away, if it is deprecated.
    pub removal: Option<RemovalDecl>,
}

/// Where a field's value goes in the result.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Under the field's name.
    Named,
    /// Its own keys stand among the struct's.
    Flattened,
    /// Under `ansible_facts`.
    Facts,
}

impl ReturnDecl {
    /// A type with nothing more to say about it.
    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            optional: false,
            item: None,
            fields: &[],
            properties: None,
        }
    }

    /// A list or a mapping of `item`.
    pub const fn container(kind: Kind, item: &'static Self) -> Self {
        Self {
            item: Some(item),
            ..Self::of(kind)
        }
    }

    /// A struct.
    pub const fn block(fields: &'static [ReturnField]) -> Self {
        Self {
            fields,
            ..Self::of(Kind::Dict)
        }
    }

    /// A struct that derives `Properties`.
    pub const fn of_properties(declared: &'static StructDecl) -> Self {
        Self {
            properties: Some(declared),
            ..Self::of(Kind::Dict)
        }
    }

    /// Whether a struct has a field that is returned under this key, as opposed to a free-form key.
    pub(crate) const fn declares(&self, key: &str) -> bool {
        each!(field in self.fields => {
            if field.declares(key) {
                return true;
            }
        });
        if let Some(properties) = self.properties
            && let Some(option) = properties.option(key)
        {
            return same(option.name, key) && option.is_returned();
        }
        false
    }

    /// Whether a mapping can have keys that no field declares.
    pub(crate) fn has_free_form_keys(&self) -> bool {
        if self.fields.is_empty() {
            return self.properties.is_none();
        }
        self.fields
            .iter()
            .any(|field| field.placement == Placement::Flattened && field.ty.has_free_form_keys())
    }

    /// The declared field names at every depth. They come from the source, so they are never secret.
    pub(crate) fn field_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for field in self.fields {
            if field.placement != Placement::Flattened {
                names.push(field.name);
            }
            names.extend(field.ty.field_names());
        }
        if let Some(item) = self.item {
            names.extend(item.field_names());
        }
        if let Some(properties) = self.properties {
            names.extend(properties.option_names());
        }
        names
    }
}

impl ReturnField {
    pub(crate) const fn named(name: &'static str, doc: &'static str, ty: ReturnDecl) -> Self {
        Self {
            name,
            doc,
            mentions: &[],
            ty,
            placement: Placement::Named,
            omit_none: false,
            returned: None,
            sample: None,
            version_added: None,
            removal: None,
        }
    }

    pub(crate) const fn flattened(ty: ReturnDecl) -> Self {
        Self {
            placement: Placement::Flattened,
            ..Self::named("", "", ty)
        }
    }

    pub(crate) const fn declares(&self, key: &str) -> bool {
        match self.placement {
            Placement::Named | Placement::Facts => same(self.name, key),
            Placement::Flattened => self.ty.declares(key),
        }
    }
}
