//! What was done to a resource, or to each item of a set.

use ansible_module_derive::{Choices, ModuleOutput};

use super::key::{self, Key};
use super::properties::Properties;
use crate::declaration::{ReturnDecl, ReturnField};
use crate::types::OutputType;
use crate::types::from_output::FromOutput;
use crate::types::into_dict;
use crate::types::output_fields::{assemble, take_field};
use crate::{Result, Value};

/// What a resource needed.
#[derive(Choices, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// Nothing.
    Keep,
    /// To be created.
    Create,
    /// To be updated.
    Update,
    /// To be deleted and created again.
    Replace,
    /// To be deleted.
    Delete,
    /// To be given another name, and perhaps updated.
    Rename,
}

/// How far an item of a set got.
#[derive(Choices, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemStatus {
    /// Its operation was carried out or, in a dry run, would have been.
    Done,
    /// It is invalid, or its operation failed.
    Failed,
    /// Its operation was left undone, because another item failed.
    NotTried,
}

/// What a task did to one object or, in a dry run, would have done.
///
/// A module can return a `Vec` of these, and its documentation then describes them.
#[derive(Debug)]
pub struct Outcome<K, P> {
    pub(super) key: K,
    pub(super) summary: Summary,
    pub(super) before: Option<P>,
    pub(super) after: Option<P>,
    /// Whether its properties are left out of the result.
    pub(super) is_brief: bool,
}

#[derive(ModuleOutput, Debug)]
#[output(nested)]
pub(super) struct Summary {
    /// Name of the item.
    pub name: String,
    /// The parts of its key.
    #[output(omit_none, returned = "if there are several")]
    pub parts: Option<Vec<Value>>,
    /// What it needed: V(keep), V(create), V(update), V(rename), V(replace) or V(delete). Null if it is invalid.
    pub operation: Option<Operation>,
    /// V(done), V(failed), or V(not_tried) if another item failed first.
    pub status: ItemStatus,
    /// Whether it was changed, or may have been before it failed.
    pub changed: bool,
    /// Why it failed.
    #[output(omit_none, returned = "if the item failed")]
    pub msg: Option<String>,
}

impl<K, P> Outcome<K, P> {
    /// Which object it is.
    pub fn key(&self) -> &K {
        &self.key
    }

    /// What it needed, or `None` for an item of a list that is invalid.
    pub fn operation(&self) -> Option<Operation> {
        self.summary.operation
    }

    /// How far it got.
    pub fn status(&self) -> ItemStatus {
        self.summary.status
    }

    /// Whether it was changed, or may have been before it failed.
    pub fn changed(&self) -> bool {
        self.summary.changed
    }

    /// Its properties before the task, or `None` if it did not exist.
    pub fn before(&self) -> Option<&P> {
        self.before.as_ref()
    }

    /// Its properties as they were last read, or `None` if it does not exist then.
    ///
    /// A dry run predicts them, and does not know what a server would fill in.
    pub fn after(&self) -> Option<&P> {
        self.after.as_ref()
    }

    /// The same as [`after`](Self::after), for a module to return.
    pub fn into_properties(self) -> Option<P> {
        self.after
    }
}

const PROPERTIES_RETURNED: Option<&str> =
    Some("success, and for the items that were changed or failed");

// By hand, since the derive takes no generic struct.
#[diagnostic::do_not_recommend]
impl<K: Key, P: Properties> OutputType for Outcome<K, P> {
    const RETURN: ReturnDecl = ReturnDecl::block(&[
        ReturnField::flattened(Summary::RETURN),
        ReturnField {
            returned: PROPERTIES_RETURNED,
            ..ReturnField::named(
                "before",
                "Its properties before the task, if it existed.",
                Option::<P>::RETURN,
            )
        },
        ReturnField {
            returned: PROPERTIES_RETURNED,
            ..ReturnField::named(
                "after",
                "Its properties after the task, if it exists.",
                Option::<P>::RETURN,
            )
        },
    ]);

    fn to_output(&self) -> Value {
        if self.is_brief {
            return self.summary.to_output();
        }
        let values = vec![
            self.summary.to_output(),
            self.before.to_output(),
            self.after.to_output(),
        ];
        assemble(&Self::RETURN, values, false)
    }
}

#[diagnostic::do_not_recommend]
impl<K: Key, P: Properties + FromOutput> FromOutput for Outcome<K, P> {
    fn from_output(value: Value) -> Result<Self> {
        let entries = &mut into_dict(value)?;
        let fields = Self::RETURN.fields;
        let is_brief = !entries.contains_key("after");
        let summary: Summary = take_field(fields, 0, entries)?;
        let key = match &summary.parts {
            Some(parts) => key::from_parts(parts.clone())?,
            None => key::from_parts(vec![summary.name.as_str().into()])?,
        };
        Ok(Self {
            key,
            summary,
            before: take_field(fields, 1, entries)?,
            after: take_field(fields, 2, entries)?,
            is_brief,
        })
    }
}
