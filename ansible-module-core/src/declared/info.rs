//! The `_info` module, whose export the module for a list takes unchanged.

use super::declaration::{Declaration, KeyOf, module_decl, references};
use super::entry::{key_field, key_from, put_key};
use super::usual::{self, Chosen, Nothing, flattened};
use crate::declaration::{FieldDecl, Kind, ReturnDecl, ReturnField, StructDecl, Support, TypeDecl};
use crate::plugin::module::Module;
use crate::resource::ResourceSet;
use crate::resource::data::forms::to_export;
use crate::task::Context;
use crate::types::{ArgType, FileContents, Mismatch, ModuleArgs, into_dict};
use crate::types::{ModuleOutput, OutputType};
use crate::{Dict, Result, Value};

/// The module that `#[resource(info = "..")]` names. It returns every object, or the one with a given `name`.
pub struct Info<D: Declaration> {
    api: D::Api,
    only: Option<KeyOf<D>>,
    chosen: Chosen,
}

impl<D: Declaration<Resource: ResourceSet>> Module for Info<D> {
    type Output = Export<D>;

    fn run(self, ctx: &mut Context) -> Result<Export<D>> {
        let references = references::<D>(&self.api, ctx)?;
        let mut set = D::open(&self.api, ctx)?;
        let Some(key) = self.only else {
            let all = ctx.read_all(&mut set, self.chosen.policy(), &references)?;
            return Ok(Export(all));
        };
        match ctx.read_one(&mut set, &key, &references)? {
            Some(properties) => Ok(Export(vec![(key, properties)])),
            None => Ok(Export(Vec::new())),
        }
    }
}

/// A key of several options has no such filter.
const fn filter_field<D: Declaration>() -> FieldDecl {
    let key = key_field::<D>();
    if key.flatten {
        return flattened::<Nothing>("key");
    }
    super::entry::optional(FieldDecl {
        doc: "Name of the only one to return. If there is none of that name, the list is empty.",
        ..key
    })
}

impl<D: Declaration<Resource: ResourceSet>> ModuleArgs for Info<D> {
    const DECL: &'static StructDecl = &StructDecl {
        read_only: true,
        partial_check_mode: None,
        diff_mode: Support::Full,
        ..module_decl::<D>(
            D::RESOURCE.info,
            const {
                &[
                    flattened::<D::Api>("Api"),
                    filter_field::<D>(),
                    usual::parallelism::<D::Resource>(),
                ]
            },
        )
    };
}

#[diagnostic::do_not_recommend]
impl<D: Declaration<Resource: ResourceSet>> ArgType for Info<D> {
    const TYPE: TypeDecl = TypeDecl::block(Self::DECL);

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        let params = &mut into_dict(value)?;
        let api = usual::take(params, files)?;
        let filter = filter_field::<D>().name;
        let only = match &params[filter] {
            Value::Null => None,
            name => Some(key_from(name.clone(), filter)?),
        };
        Ok(Self {
            api,
            only,
            chosen: usual::take(params, files)?,
        })
    }

    fn to_arg(&self) -> Value {
        let mut params = Dict::new();
        usual::put(&self.api, &mut params);
        if let Some(key) = &self.only {
            put_key::<D>(key, &mut params);
        }
        usual::put(&self.chosen, &mut params);
        params.into()
    }
}

/// What the `_info` module returns.
pub struct Export<D: Declaration>(Vec<(KeyOf<D>, D)>);

impl<D: Declaration> Export<D> {
    const ITEM: &'static StructDecl = &StructDecl {
        fields: &[key_field::<D>(), flattened::<D>("properties")],
        ..StructDecl::BLANK
    };
}

impl<D: Declaration> ModuleOutput for Export<D> {}

#[diagnostic::do_not_recommend]
impl<D: Declaration> OutputType for Export<D> {
    const RETURN: ReturnDecl = ReturnDecl::block(&[ReturnField::named(
        D::RESOURCE.list_option,
        "The objects, in the form in which a task lists them. A property without a value is empty, if it can be.",
        ReturnDecl::container(Kind::List, const { &ReturnDecl::of_properties(Self::ITEM) }),
    )]);

    fn to_output(&self) -> Value {
        let mut items = Vec::new();
        for (key, properties) in &self.0 {
            let mut options = Dict::new();
            put_key::<D>(key, &mut options);
            usual::put(properties, &mut options);
            items.push(to_export(Self::ITEM, &options));
        }
        Dict::new().with(D::RESOURCE.list_option, items).into()
    }
}
