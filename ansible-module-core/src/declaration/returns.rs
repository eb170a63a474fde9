//! What the macros write down about the values that a plugin returns.

use super::{Kind, Literal};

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
    /// When it is returned, if the author says.
    pub returned: Option<&'static str>,
    /// A value for the documentation.
    pub sample: Option<Literal>,
    /// The version of the collection that brought it.
    pub version_added: Option<&'static str>,
}

impl ReturnDecl {
    /// A type with nothing more to say about it.
    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            optional: false,
            item: None,
            fields: &[],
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

    /// The declared field names at every depth. They come from the source, so they are never secret.
    pub(crate) fn field_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for field in self.fields {
            names.push(field.name);
            names.extend(field.ty.field_names());
        }
        if let Some(item) = self.item {
            names.extend(item.field_names());
        }
        names
    }
}
