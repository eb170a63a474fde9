//! The options for a file's owner, permissions, label and flags.

use ansible_module_derive::ModuleArgs;

use crate::Value;
use crate::files::formats::mode;

/// The options that Python's `add_file_common_args` adds. Flatten them into a module, or fill them in by hand.
///
/// ```
/// use ansible_module_core::{files::FileOptions, prelude::*};
///
/// #[derive(ModuleArgs)]
/// struct Banner {
///     #[arg(flatten)]
///     file: FileOptions,
/// }
/// ```
#[doc(alias = "add_file_common_args")]
#[derive(ModuleArgs, Clone, Debug, Default, PartialEq)]
pub struct FileOptions {
    /// Permissions, in octal as `'0644'` or symbolic as `u=rw,g=r,o=`.
    ///
    /// Without it, an existing file keeps its permissions and a new one gets what the umask allows,
    /// or `0600` if it holds a secret.
    pub(crate) mode: Option<Value>,
    /// User who should own the file, by name or number.
    pub(crate) owner: Option<String>,
    /// Group that should own the file, by name or number.
    pub(crate) group: Option<String>,
    /// User part of the SELinux label, or `_default` for the policy's.
    pub(crate) seuser: Option<String>,
    /// Role part of the SELinux label, or `_default` for the policy's.
    pub(crate) serole: Option<String>,
    /// Level part of the SELinux label, or `_default` for the policy's.
    pub(crate) selevel: Option<String>,
    /// Type part of the SELinux label, or `_default` for the policy's.
    pub(crate) setype: Option<String>,
    /// Flags as `chattr` takes them: `+i` adds, `-i` removes, and `i` sets exactly these.
    #[arg(alias = "attr")]
    pub(crate) attributes: Option<String>,
    /// Write in place where the file cannot be replaced atomically, as when it is mounted into a container.
    ///
    /// A reader may then see half of the content, and an interruption may leave it so.
    #[arg(default = false, env = "ANSIBLE_UNSAFE_WRITES")]
    pub(crate) unsafe_writes: bool,
}

impl FileOptions {
    /// Options that ask for nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the permissions: `"0644"`, `0o644` or `"u=rwX,g-w"`. Null asks for none.
    #[must_use]
    pub fn mode(mut self, mode: impl Into<Value>) -> Self {
        let mode = mode.into();
        self.mode = if mode.is_null() { None } else { Some(mode) };
        self
    }

    /// Sets the permissions unless the task did. They apply to an existing file too.
    ///
    /// ```
    /// # use ansible_module_core::files::FileOptions;
    /// let from_task = FileOptions::new().mode("0700");
    /// assert_eq!(from_task.clone().default_mode("0755"), from_task);
    /// assert_eq!(FileOptions::new().default_mode("0755"), FileOptions::new().mode("0755"));
    /// ```
    #[must_use]
    pub fn default_mode(self, mode: impl Into<Value>) -> Self {
        if self.mode.is_some() {
            self
        } else {
            self.mode(mode)
        }
    }

    /// Sets the owner, by name or number.
    #[must_use]
    pub fn owner(mut self, owner: impl Into<String>) -> Self {
        self.owner = Some(owner.into());
        self
    }

    /// Sets the group, by name or number.
    #[must_use]
    pub fn group(mut self, group: impl Into<String>) -> Self {
        self.group = Some(group.into());
        self
    }

    /// The permissions, as they were given: a number or text.
    pub fn get_mode(&self) -> Option<&Value> {
        self.mode.as_ref()
    }

    /// The owner, as it was given.
    pub fn get_owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    /// The group, as it was given.
    pub fn get_group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// Whether the mode is `preserve`. A file with a [`source`](crate::files::File::source) takes that one's
    /// permissions. For anything else, set a [`mode`](Self::mode) in its place.
    pub fn preserves_mode(&self) -> bool {
        self.mode.as_ref().and_then(Value::as_str) == Some(mode::PRESERVE)
    }
}
