//! Ansible's usual options, each of which a module has only where it applies.

use std::num::NonZeroU8;
use std::time::Duration;

use ansible_module_derive::ModuleArgs;

use super::declaration::Declaration;
use crate::Dict;
use crate::declaration::{Changeable, FieldDecl, StructDecl};
use crate::resource::policy::DEFAULT_PARALLELISM;
use crate::resource::{Policy, ResourceSet, State, UpdatePassword};
use crate::types::codec::codec;
use crate::types::{ArgType, FileContents, Mismatch};

#[derive(ModuleArgs)]
pub struct Nothing;

#[derive(ModuleArgs)]
pub struct Presence {
    /// Whether it should exist.
    #[arg(default = State::Present)]
    state: State,
}

#[derive(ModuleArgs)]
struct Append {
    /// Whether the lists whose order means nothing only gain members, and lose none.
    #[arg(default = false)]
    append: bool,
}

#[derive(ModuleArgs)]
struct Passwords {
    /// When to set a password.
    #[arg(default = UpdatePassword::Always)]
    update_password: UpdatePassword,
}

#[derive(ModuleArgs)]
struct Recreate {
    /// Whether to delete an object and create it again, if it differs in what cannot be changed.
    ///
    /// That destroys whatever it holds.
    #[arg(default = false)]
    recreate: bool,
}

#[derive(ModuleArgs)]
struct Wait {
    /// How long to wait until each object is as asked, and ready.
    #[arg(default = "5m")]
    wait: Duration,
}

#[derive(ModuleArgs)]
pub struct Purge {
    /// Whether to delete every object that the task does not list, except those that the module protects.
    ///
    /// With an empty list, that is an error. Without this option or `purge_all`, nothing is purged.
    purge: Option<bool>,
    /// The same as `purge`, but the list may be empty, and then every object goes.
    ///
    /// It has no effect together with `purge=false`.
    #[arg(default = false)]
    purge_all: bool,
}

#[derive(ModuleArgs)]
struct Parallelism {
    /// How many requests to have under way at once. With V(1), they go one after another.
    #[arg(default = DEFAULT_PARALLELISM)]
    parallelism: NonZeroU8,
}

/// What a task has chosen. An option that its module lacks is `None`.
#[derive(ModuleArgs)]
pub struct Chosen {
    /// See `Append`.
    append: Option<bool>,
    /// See `Passwords`.
    update_password: Option<UpdatePassword>,
    /// See `Recreate`.
    recreate: Option<bool>,
    /// See `Wait`.
    wait: Option<Duration>,
    /// See `Purge`.
    purge: Option<bool>,
    /// See `Purge`.
    purge_all: Option<bool>,
    /// See `Parallelism`.
    parallelism: Option<NonZeroU8>,
}

impl Chosen {
    pub fn policy(&self) -> Policy {
        Policy::new()
            .append(self.append == Some(true))
            .update_password(self.update_password.unwrap_or(UpdatePassword::Always))
            .recreate(self.recreate == Some(true))
            .wait(self.wait)
            .purge(self.purge == Some(true))
            .purge_all(self.purge_all == Some(true) && self.purge != Some(false))
            .parallelism(self.parallelism.unwrap_or(DEFAULT_PARALLELISM).get())
    }
}

/// The options of `T`. `ident` names them in the error about a clash.
pub const fn flattened<T: ArgType>(ident: &'static str) -> FieldDecl {
    FieldDecl {
        ident,
        name: ident,
        flatten: true,
        ..codec::<T>().typed
    }
}

pub const fn usual_if<T: ArgType>(applies: bool) -> FieldDecl {
    const IDENT: &str = "usual options";
    if applies {
        flattened::<T>(IDENT)
    } else {
        flattened::<Nothing>(IDENT)
    }
}

pub const fn append<D: Declaration>() -> FieldDecl {
    usual_if::<Append>(has(D::DECL, Feature::Set))
}

pub const fn update_password<D: Declaration>() -> FieldDecl {
    usual_if::<Passwords>(has(D::DECL, Feature::Password))
}

pub const fn recreate<D: Declaration>() -> FieldDecl {
    usual_if::<Recreate>(has(D::DECL, Feature::Fixed))
}

pub const fn wait<D: Declaration>() -> FieldDecl {
    usual_if::<Wait>(D::RESOURCE.waits)
}

pub const fn parallelism<S: ResourceSet>() -> FieldDecl {
    usual_if::<Parallelism>(S::WORKER.is_some())
}

#[derive(Clone, Copy)]
enum Feature {
    Set,
    Password,
    Fixed,
}

/// Whether a property has the feature, at the top or in a block.
const fn has(declared: &StructDecl, feature: Feature) -> bool {
    each!(field in declared.fields => {
        let is_here = match feature {
            Feature::Set => field.ty.is_set && field.property.is_compared(),
            Feature::Password => field.property.write_only,
            Feature::Fixed => !matches!(field.property.changes, Changeable::Always),
        };
        if is_here {
            return true;
        }
        if let Some(inner) = field.ty.options && has(inner, feature) {
            return true;
        }
    });
    false
}

/// Takes the options of `T` out of a task's arguments.
pub fn take<T: ArgType>(params: &mut Dict, files: &FileContents) -> Result<T, Mismatch> {
    codec::<T>().take(&flattened::<T>(""), params, files)
}

/// The reverse of [`take`].
pub fn put<T: ArgType>(value: &T, params: &mut Dict) {
    codec::<T>().put(&flattened::<T>(""), value, params);
}
