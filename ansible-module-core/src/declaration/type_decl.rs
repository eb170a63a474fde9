//! What a Rust type says about the option that has it.

use super::{Kind, Literal, StructDecl};

/// The type of an option.
#[derive(Clone, Copy)]
pub struct TypeDecl {
    /// Ansible's name for it.
    pub kind: Kind,
    /// Whether it is an `Option`.
    pub optional: bool,
    /// Whether it is a `Secret`.
    pub secret: bool,
    /// Whether it is a list whose order means nothing.
    pub is_set: bool,
    /// Whether it takes the empty string, for "no value".
    pub clearable: bool,
    /// Whether it is a length of time.
    pub is_duration: bool,
    /// The type of a list's elements or of a typed mapping's values.
    pub item: Option<&'static TypeDecl>,
    /// The allowed values, or none if any will do.
    pub choices: &'static [ChoiceDecl],
    /// The suboptions of a struct.
    pub options: Option<&'static StructDecl>,
    /// The least and the greatest value of an integer.
    pub range: (i128, i128),
    /// Present if the value names a file on the controller.
    pub content: Option<FileUse>,
}

impl TypeDecl {
    /// A type with nothing more to say about it.
    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            optional: false,
            secret: false,
            is_set: false,
            clearable: false,
            is_duration: false,
            item: None,
            choices: &[],
            options: None,
            range: (i128::MIN, i128::MAX),
            content: None,
        }
    }

    /// A list or a mapping of `item`.
    pub const fn container(kind: Kind, item: &'static Self) -> Self {
        Self {
            item: Some(item),
            ..Self::of(kind)
        }
    }

    /// A block of suboptions.
    pub const fn block(options: &'static StructDecl) -> Self {
        Self {
            options: Some(options),
            ..Self::of(Kind::Dict)
        }
    }

    /// The type inside all lists and mappings.
    pub(crate) const fn innermost(&self) -> &Self {
        match self.item {
            Some(item) => item.innermost(),
            None => self,
        }
    }

    /// Whether it is a `Choices` enum that has a variant with fields.
    pub(crate) const fn has_variant_options(&self) -> bool {
        each!(choice in self.choices => {
            if choice.options.is_some() {
                return true;
            }
        });
        false
    }

    /// Whether it is a `Secret`, or a list or mapping of them.
    pub(crate) const fn holds_secret(&self) -> bool {
        match self.item {
            Some(item) => self.secret || item.holds_secret(),
            None => self.secret,
        }
    }
}

/// One variant of a `Choices` enum.
pub struct ChoiceDecl {
    /// How a playbook writes it.
    pub value: Literal,
    /// Its doc comment.
    pub doc: &'static str,
    /// The options that the doc comment names in `O(..)` markup.
    pub mentions: &'static [&'static str],
    /// The variant's fields, which are options beside the one that has this choice.
    pub options: Option<&'static StructDecl>,
}

/// What the controller does with the file that an option names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileUse {
    /// It reads it.
    File,
    /// It renders it.
    Template,
}

impl FileUse {
    /// The launcher's word for it.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Template => "template",
        }
    }
}
