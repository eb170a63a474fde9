//! The module for a list.

use super::declaration::{Declaration, KeyOf, module_decl, references};
use super::entry::Entry;
use super::usual::{self, Chosen, Purge, flattened};
use crate::declaration::{FieldDecl, ReturnDecl, ReturnField, StructDecl, TypeDecl};
use crate::plugin::module::Module;
use crate::resource::{Outcome, ResourceSet};
use crate::task::Context;
use crate::types::codec::codec;
use crate::types::{ArgType, FileContents, Mismatch, ModuleArgs, into_dict};
use crate::types::{ModuleOutput, OutputType};
use crate::{Dict, Result, Value};

/// The module that `#[resource(many = "..")]` names. It returns what it has done to each object.
pub struct Many<D: Declaration> {
    api: D::Api,
    entries: Vec<Entry<D>>,
    chosen: Chosen,
}

impl<D: Declaration<Resource: ResourceSet>> Module for Many<D> {
    type Output = Report<D>;

    fn run(self, ctx: &mut Context) -> Result<Report<D>> {
        let references = references::<D>(&self.api, ctx)?;
        let mut set = D::open(&self.api, ctx)?;
        let requests = self.entries.into_iter().map(|entry| entry.0).collect();
        ctx.reconcile_requests(
            &mut set,
            requests,
            self.chosen.policy(),
            &references,
            Report,
        )
    }
}

const fn list_field<D: Declaration>() -> FieldDecl {
    FieldDecl {
        ident: "list_option",
        name: D::RESOURCE.list_option,
        doc: D::RESOURCE.list_doc,
        ..codec::<Vec<Entry<D>>>().typed
    }
}

impl<D: Declaration<Resource: ResourceSet>> ModuleArgs for Many<D> {
    const DECL: &'static StructDecl = &module_decl::<D>(
        D::RESOURCE.many,
        const {
            &[
                flattened::<D::Api>("Api"),
                list_field::<D>(),
                usual::usual_if::<Purge>(true),
                usual::append::<D>(),
                usual::update_password::<D>(),
                usual::recreate::<D>(),
                usual::wait::<D>(),
                usual::parallelism::<D::Resource>(),
            ]
        },
    );
}

#[diagnostic::do_not_recommend]
impl<D: Declaration<Resource: ResourceSet>> ArgType for Many<D> {
    const TYPE: TypeDecl = TypeDecl::block(Self::DECL);

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        let params = &mut into_dict(value)?;
        Ok(Self {
            api: usual::take(params, files)?,
            entries: codec().take(&list_field::<D>(), params, files)?,
            chosen: usual::take(params, files)?,
        })
    }

    fn to_arg(&self) -> Value {
        let mut params = Dict::new().with(D::RESOURCE.list_option, self.entries.to_arg());
        usual::put(&self.api, &mut params);
        usual::put(&self.chosen, &mut params);
        params.into()
    }
}

/// What the module for a list returns.
pub struct Report<D: Declaration>(Vec<Outcome<KeyOf<D>, D>>);

impl<D: Declaration> ModuleOutput for Report<D> {}

#[diagnostic::do_not_recommend]
impl<D: Declaration> OutputType for Report<D> {
    const RETURN: ReturnDecl = ReturnDecl::block(&[ReturnField {
        returned: Some("success, and if an item fails"),
        ..ReturnField::named(
            D::RESOURCE.list_option,
            "What was done to each item that is listed or purged.",
            Vec::<Outcome<KeyOf<D>, D>>::RETURN,
        )
    }]);

    fn to_output(&self) -> Value {
        Dict::new()
            .with(D::RESOURCE.list_option, self.0.to_output())
            .into()
    }
}
