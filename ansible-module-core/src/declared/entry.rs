//! The options that describe one object: its key, its state and its properties.

use super::declaration::{Declaration, KeyOf};
use super::usual::{self, Nothing, Presence, flattened};
use crate::declaration::{FieldDecl, StructDecl, TypeDecl};
use crate::resource::key::KeyShape;
use crate::resource::reconcile::Request;
use crate::resource::{Key, State};
use crate::types::{ArgType, FileContents, Mismatch, ModuleArgs, into_dict};
use crate::{Dict, Value};

const NAME: &str = "name";
const RENAMED_FROM: &str = "renamed_from";

pub struct Entry<D: Declaration>(pub Request<KeyOf<D>, D>);

/// The options of the key: a struct's own, or else `name`.
pub const fn key_field<D: Declaration>() -> FieldDecl {
    match KeyOf::<D>::SHAPE {
        KeyShape::Option(typed) if typed.ty.options.is_some() => FieldDecl {
            ident: "key",
            flatten: true,
            ..typed
        },
        KeyShape::Option(typed) => FieldDecl {
            ident: NAME,
            name: NAME,
            doc: D::RESOURCE.name_doc,
            ..typed
        },
        KeyShape::Empty | KeyShape::Tuple => flattened::<Nothing>("key"),
    }
}

pub const fn optional(field: FieldDecl) -> FieldDecl {
    FieldDecl {
        ty: TypeDecl {
            optional: true,
            ..field.ty
        },
        ..field
    }
}

const fn renamed_from_field<D: Declaration>() -> FieldDecl {
    match KeyOf::<D>::SHAPE {
        KeyShape::Option(typed) if D::RESOURCE.renames => optional(FieldDecl {
            ident: RENAMED_FROM,
            name: RENAMED_FROM,
            doc: "Name that it had before. If it still has that, it is renamed, and keeps all else.",
            ..typed
        }),
        _ => flattened::<Nothing>(RENAMED_FROM),
    }
}

const fn has_state<D: Declaration>() -> bool {
    !matches!(KeyOf::<D>::SHAPE, KeyShape::Empty)
}

/// The key from the value of an option of its type.
pub fn key_from<K: Key>(value: Value, option: &'static str) -> Result<K, Mismatch> {
    K::from_option(value).map_err(|mismatch| mismatch.inside(option))
}

/// The key as a task gives it.
pub fn put_key<D: Declaration>(key: &KeyOf<D>, params: &mut Dict) {
    match key.to_option() {
        Value::Dict(options) => params.extend(options),
        Value::Null => {}
        name => {
            params.insert(NAME, name);
        }
    }
}

impl<D: Declaration> ModuleArgs for Entry<D> {
    const DECL: &'static StructDecl = &StructDecl {
        fields: &[
            key_field::<D>(),
            renamed_from_field::<D>(),
            usual::usual_if::<Presence>(has_state::<D>()),
            flattened::<D>("properties"),
        ],
        ..StructDecl::BLANK
    };
}

#[diagnostic::do_not_recommend]
impl<D: Declaration> ArgType for Entry<D> {
    const TYPE: TypeDecl = TypeDecl::block(Self::DECL);

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        let mut params = into_dict(value)?;
        // First, so that a property may have the name of a usual option that does not apply.
        let properties = usual::take(&mut params, files)?;
        let mut take = |name: &str| params.get_mut(name).map(std::mem::take).unwrap_or_default();

        let renamed_from = match take(RENAMED_FROM) {
            Value::Null => None,
            old => Some(key_from(old, RENAMED_FROM)?),
        };
        let state = Option::<State>::from_arg(take("state"), files)?;
        let key = if key_field::<D>().flatten {
            KeyOf::<D>::from_option(params.into())?
        } else {
            key_from(take(NAME), NAME)?
        };
        Ok(Self(Request {
            key,
            renamed_from,
            state: state.unwrap_or(State::Present),
            properties,
        }))
    }

    fn to_arg(&self) -> Value {
        let mut params = Dict::new();
        put_key::<D>(&self.0.key, &mut params);
        if let Some(old) = &self.0.renamed_from {
            params.insert(RENAMED_FROM, old.to_option());
        }
        if has_state::<D>() {
            params.insert("state", self.0.state.to_arg());
        }
        usual::put(&self.0.properties, &mut params);
        params.into()
    }
}
