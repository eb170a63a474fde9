//! What the author says about a declared resource, by hand and through `#[resource(..)]`.

use std::borrow::Borrow;

use crate::declaration::{FieldDecl, StructDecl};
use crate::plugin::Plugin;
use crate::resource::references::{Ids, References};
use crate::resource::{Properties, Resource, ResourceSet};
use crate::task::Context;
use crate::types::ModuleArgs;
use crate::{ErrorContext, Result};

/// How the modules of a declared resource reach its server. Implement it on the struct of properties.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how to reach its server",
    note = "add `impl Declared for {Self}`, with `Api`, `Resource` and `open`"
)]
pub trait Declared: Properties {
    /// The options that reach the server, and any others of your own. Each of the modules has them.
    type Api: ModuleArgs;
    /// What reads and writes the objects, such as `Rest<Self>`. A list and an `_info` module need a [`ResourceSet`].
    type Resource: Resource<Properties = Self>;

    /// Connects. It runs in a dry run too.
    fn open(api: &Self::Api, ctx: &mut Context) -> Result<Self::Resource>;
}

pub type KeyOf<D> = <<D as Declared>::Resource as Resource>::Key;

/// What `#[resource(..)]` implements.
#[diagnostic::on_unimplemented(
    message = "`{Self}` declares no modules",
    note = "add `#[resource(one = \"..\")]` to it, below `#[derive(ModuleArgs, Properties)]`"
)]
pub trait Declaration: Declared {
    /// The names and the texts of its modules.
    const RESOURCE: ResourceDecl;
    /// The modules that it offers.
    const MODULES: &[Plugin];
    /// Its properties with `refers_to`.
    const REFERENCES: &[Reference<Self>];
}

/// The settings of `#[resource(..)]`, and the texts that follow from the doc comment.
pub struct ResourceDecl {
    /// The module for one object.
    pub one: Page,
    /// The module for a list.
    pub many: Page,
    /// The `_info` module.
    pub info: Page,
    /// The option that holds the list, and the key under which it is returned.
    pub list_option: &'static str,
    /// That option's description.
    pub list_doc: &'static str,
    /// The description of the option `name`.
    pub name_doc: &'static str,
    /// The action groups.
    pub groups: &'static [&'static str],
    /// Whether the modules have `renamed_from`.
    pub renames: bool,
    /// Whether the modules have `wait`.
    pub waits: bool,
}

/// One of the three modules.
pub struct Page {
    /// `None` if it is not offered.
    pub name: Option<&'static str>,
    /// Its description.
    pub doc: &'static str,
}

/// A module with these options. What `#[module(..)]` says on the struct holds for each of the three.
pub const fn module_decl<D: Declaration>(page: Page, fields: &'static [FieldDecl]) -> StructDecl {
    StructDecl {
        name: page.name,
        doc: page.doc,
        fields,
        groups: D::RESOURCE.groups,
        check_mode: true,
        // They are the properties' own, and come with those.
        constraints: &[],
        mentions: &[],
        ..*D::DECL
    }
}

/// The kind of the objects that a property refers to, and the name and the id of each.
type Targets = (String, Ids);

/// A property with `refers_to`.
pub struct Reference<D: Declared> {
    field: &'static FieldDecl,
    look_up: fn(&D::Api, &mut Context) -> Result<Targets>,
}

/// The property at `index` of `D`, which refers to objects of `T`.
pub const fn reference<D, T>(index: usize) -> Reference<D>
where
    D: Declared<Api: Borrow<T::Api>>,
    T: Declared<Resource: ResourceSet>,
{
    Reference {
        field: &D::DECL.fields[index],
        look_up: |api, ctx| {
            let mut targets = T::open(api.borrow(), ctx)?;
            Ok((targets.server().kind, ctx.read_ids(&mut targets)?))
        },
    }
}

/// Looks up all that the properties can refer to.
pub fn references<D: Declaration>(api: &D::Api, ctx: &mut Context) -> Result<References> {
    let mut references = References::default();
    for Reference { field, look_up } in D::REFERENCES {
        let (kind, objects) =
            look_up(api, ctx).with_context(|| format!("cannot look up {}", field.name))?;
        references.add(field, &kind, objects);
    }
    Ok(references)
}
