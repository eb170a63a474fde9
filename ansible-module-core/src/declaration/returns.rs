//! What the macros write down about the values that a plugin returns.

use super::{Kind, Literal};

#[derive(Clone, Copy)]
pub struct ReturnDecl {
    pub kind: Kind,
    pub optional: bool,
    pub item: Option<&'static ReturnDecl>,
    pub fields: &'static [ReturnField],
}

#[derive(Clone, Copy)]
pub struct ReturnField {
    pub name: &'static str,
    pub doc: &'static str,
    pub mentions: &'static [&'static str],
    pub ty: ReturnDecl,
    pub returned: Option<&'static str>,
    pub sample: Option<Literal>,
    pub version_added: Option<&'static str>,
}

impl ReturnDecl {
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

    /// The declared field names at every depth. They come from the source, so they are never secret.
    pub(crate) fn field_names(&self) -> Vec<&'static str> {
        let own = self
            .fields
            .iter()
            .flat_map(|field| [vec![field.name], field.ty.field_names()].concat());
        own.chain(self.item.into_iter().flat_map(Self::field_names))
            .collect()
    }
}
