//! What was done to a resource, or to each item of a set.

use ansible_module_derive::{Choices, ModuleOutput};

use super::Properties;
use crate::declaration::{Placement, ReturnDecl, ReturnField};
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

/// What [`Context::reconcile`](crate::Context::reconcile) did or, in a dry run, would have done.
#[derive(Debug)]
pub struct Outcome<P> {
    pub(super) operation: Operation,
    pub(super) state: Option<P>,
}

impl<P> Outcome<P> {
    /// Whether the resource was created, updated, replaced or deleted.
    pub fn changed(&self) -> bool {
        self.operation != Operation::Keep
    }

    /// Which of those it was.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The properties afterwards, or `None` if the resource does not exist then.
    ///
    /// A dry run predicts them, and does not know what a server would fill in.
    pub fn into_properties(self) -> Option<P> {
        self.state
    }
}

/// What [`Context::reconcile_set`](crate::Context::reconcile_set) did to one item. A module can return a `Vec` of
/// these, and its documentation then describes them.
#[derive(Debug)]
pub struct ItemOutcome<P> {
    pub(super) summary: Summary,
    pub(super) before: Option<P>,
    pub(super) after: Option<P>,
}

#[derive(ModuleOutput, Debug)]
#[output(nested)]
pub(super) struct Summary {
    /// Name of the item.
    pub name: String,
    /// What it needed: V(keep), V(create), V(update), V(replace) or V(delete). Null if it is invalid.
    pub operation: Option<Operation>,
    /// V(done), V(failed), or V(not_tried) if another item failed first.
    pub status: ItemStatus,
    /// Whether it was changed, or may have been before it failed.
    pub changed: bool,
    /// Why it failed.
    #[output(omit_none, returned = "if the item failed")]
    pub msg: Option<String>,
}

impl<P> ItemOutcome<P> {
    /// Its key, as that displays.
    pub fn name(&self) -> &str {
        &self.summary.name
    }

    /// What it needed, or `None` if it is invalid.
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

    /// Its properties as they were last read or, in a dry run, predicted. `None` if it does not exist then.
    pub fn after(&self) -> Option<&P> {
        self.after.as_ref()
    }
}

const fn field(
    name: &'static str,
    doc: &'static str,
    ty: ReturnDecl,
    placement: Placement,
) -> ReturnField {
    ReturnField {
        name,
        doc,
        mentions: &[],
        ty,
        placement,
        omit_none: false,
        returned: None,
        sample: None,
        version_added: None,
        removal: None,
    }
}

// By hand, since the derive takes no generic struct.
impl<P: Properties> OutputType for ItemOutcome<P> {
    const RETURN: ReturnDecl = ReturnDecl::block(&[
        field("", "", Summary::RETURN, Placement::Flattened),
        field(
            "before",
            "Its properties before the task, if it existed.",
            Option::<P>::RETURN,
            Placement::Named,
        ),
        field(
            "after",
            "Its properties after the task, if it exists.",
            Option::<P>::RETURN,
            Placement::Named,
        ),
    ]);

    fn to_output(&self) -> Value {
        let values = vec![
            self.summary.to_output(),
            self.before.to_output(),
            self.after.to_output(),
        ];
        assemble(&Self::RETURN, values, false)
    }
}

impl<P: Properties + FromOutput> FromOutput for ItemOutcome<P> {
    fn from_output(value: Value) -> Result<Self> {
        let entries = &mut into_dict(value)?;
        let fields = Self::RETURN.fields;
        Ok(Self {
            summary: take_field(fields, 0, entries)?,
            before: take_field(fields, 1, entries)?,
            after: take_field(fields, 2, entries)?,
        })
    }
}
