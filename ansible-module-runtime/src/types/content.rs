//! Options that name a file on the controller and reach the module as its content.

use super::scalars::{scalar, text};
use super::{ArgType, Mismatch};
use crate::mask::Secrets;
use crate::spec::declaration::{Content, TypeDecl};
use crate::spec::{Kind, Spec};
use crate::validate::for_each_innermost;
use crate::value::base64;
use crate::{Dict, ErrorContext, Result, Value};

macro_rules! content {
    ($(#[$doc:meta])* $name:ident, $content:ident) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq)]
        pub struct $name {
            name: String,
            content: Vec<u8>,
        }

        impl $name {
            /// Names a file, for an action that calls a module. The content is filled in on the way.
            pub fn new(name: impl Into<String>) -> Self {
                Self { name: name.into(), content: Vec::new() }
            }

            /// The file's name as the task gave it.
            pub fn name(&self) -> &str {
                &self.name
            }

            /// What the controller sent.
            pub fn content(&self) -> &[u8] {
                &self.content
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.debug_struct(stringify!($name)).field("name", &self.name).finish_non_exhaustive()
            }
        }

        scalar!(
            $name,
            TypeDecl { content: Some(Content::$content), ..TypeDecl::of(Kind::Str) },
            |value| split(value).map(|(name, content)| Self { name, content }),
            |file| file.name().into()
        );
    };
}

content! {
    /// An option that names a file on the controller, which is found as `ansible.builtin.copy` finds
    /// its `src`, and decrypted if it is vaulted.
    ControllerFile, File
}
content! {
    /// An option that names a Jinja template on the controller, which is found and rendered as
    /// `ansible.builtin.template` does it.
    ControllerTemplate, Template
}

fn split(value: Value) -> Result<(String, Vec<u8>), Mismatch> {
    match value {
        Value::List(mut pair) => match (pair.pop(), pair.pop()) {
            (Some(Value::Bytes(content)), Some(name)) => Ok((text(name)?, content)),
            _ => Err(Mismatch::new("must name a file", None)),
        },
        name => Ok((text(name)?, Vec::new())),
    }
}

/// Gets the content for a file name.
pub type Fetch<'a> = &'a mut dyn FnMut(Content, &str) -> Result<Vec<u8>>;

/// The content that the launcher sent, in base64 by kind and name.
pub fn sent(files: &Value, content: Content, name: &str) -> Result<Vec<u8>> {
    let encoded = files[content.name()][name].as_str().context(
        "the controller did not send the file; this module needs the `collection` or the `playbook` \
         layout, and the option must be given as plain YAML",
    )?;
    Ok(base64::decode(encoded)?)
}

/// Replaces each file name in validated arguments with a pair of the name and the content.
pub fn attach(
    spec: &Spec,
    params: &mut Dict,
    fetch: Fetch<'_>,
    in_secret: bool,
    secrets: &mut Secrets,
) -> Result<()> {
    let mut outcome = Ok(());
    for option in spec
        .options
        .iter()
        .filter(|option| option.content.is_some() || option.suboptions.is_some())
    {
        let Some(value) = params.get_mut(&option.name) else {
            continue;
        };
        let is_secret = in_secret || option.is_secret();
        for_each_innermost(value, &option.kinds, "", &mut |value, _| {
            let step = match (&mut *value, option.content, &option.suboptions) {
                (Value::Dict(block), _, Some(sub)) => attach(sub, block, fetch, is_secret, secrets),
                (Value::String(name), Some(content), _) => fetch(content, name).map(|bytes| {
                    if is_secret {
                        secrets.add(&Value::Bytes(bytes.clone()));
                    }
                    *value = Value::List(vec![std::mem::take(value), Value::Bytes(bytes)]);
                }),
                _ => Ok(()),
            };
            if outcome.is_ok() {
                outcome = step.with_context(|| format!("argument '{}'", option.name));
            }
        });
    }
    outcome
}

/// What the launcher needs to find these options in a task: a tree without the other options.
pub fn outline(spec: &Spec) -> Value {
    let entries = spec.options.iter().filter_map(|option| {
        let mut entry = Dict::new();
        entry.insert_some("content", option.content.map(Content::name));
        entry.insert_some("options", option.suboptions.as_ref().map(outline));
        (!entry.is_empty()).then(|| {
            entry
                .with("names", Value::from_iter(option.names()))
                .with(
                    "kinds",
                    Value::from_iter(option.kinds.iter().map(|kind| kind.name())),
                )
                .with(
                    "default",
                    if option.apply_defaults {
                        Dict::new().into()
                    } else {
                        Value::from(option.default.clone())
                    },
                )
        })
    });
    entries.collect()
}
