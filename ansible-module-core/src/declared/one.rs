//! The module for one object.

use super::declaration::{Declaration, module_decl, references};
use super::entry::Entry;
use super::usual::{self, Chosen, flattened};
use crate::declaration::{StructDecl, TypeDecl};
use crate::plugin::module::Module;
use crate::resource::reconcile::Request;
use crate::task::Context;
use crate::types::{ArgType, FileContents, Mismatch, ModuleArgs, ModuleOutput, into_dict};
use crate::{Dict, Result, Value};

/// The module that `#[resource(one = "..")]` names. It returns the object's properties.
pub struct One<D: Declaration> {
    api: D::Api,
    entry: Entry<D>,
    chosen: Chosen,
}

impl<D: Declaration + ModuleOutput> Module for One<D> {
    type Output = Option<D>;

    fn run(self, ctx: &mut Context) -> Result<Option<D>> {
        let references = references::<D>(&self.api, ctx)?;
        let mut resource = D::open(&self.api, ctx)?;
        let Entry(asked) = self.entry;
        let request = Request {
            key: asked.key,
            renamed_from: asked.renamed_from,
            state: asked.state,
            properties: &asked.properties,
        };
        let policy = self.chosen.policy();
        let outcome = ctx.reconcile_request(&mut resource, request, policy, &references)?;
        Ok(outcome.into_properties())
    }
}

impl<D: Declaration> ModuleArgs for One<D> {
    const DECL: &'static StructDecl = &module_decl::<D>(
        D::RESOURCE.one,
        const {
            &[
                flattened::<D::Api>("Api"),
                flattened::<Entry<D>>("key and properties"),
                usual::append::<D>(),
                usual::update_password::<D>(),
                usual::recreate::<D>(),
                usual::wait::<D>(),
            ]
        },
    );
}

#[diagnostic::do_not_recommend]
impl<D: Declaration> ArgType for One<D> {
    const TYPE: TypeDecl = TypeDecl::block(Self::DECL);

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        let params = &mut into_dict(value)?;
        Ok(Self {
            api: usual::take(params, files)?,
            entry: usual::take(params, files)?,
            chosen: usual::take(params, files)?,
        })
    }

    fn to_arg(&self) -> Value {
        let mut params = Dict::new();
        usual::put(&self.api, &mut params);
        usual::put(&self.entry, &mut params);
        usual::put(&self.chosen, &mut params);
        params.into()
    }
}
