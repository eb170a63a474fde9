//! What the macros write down about things that are going away.

/// When something deprecated goes away.
#[derive(Clone, Copy)]
pub struct RemovalDecl {
    /// In this version, unless there is a date.
    pub version: Option<&'static str>,
    /// After this date, unless there is a version.
    pub date: Option<&'static str>,
    /// The collection that the version belongs to, if it is not the plugin's own.
    pub collection: Option<&'static str>,
}

/// The deprecation of a whole plugin.
#[derive(Clone, Copy)]
pub struct DeprecationDecl {
    /// When the plugin goes away.
    pub removal: RemovalDecl,
    /// The reason, in Markdown.
    pub why: &'static str,
    /// What to use instead, in Markdown.
    pub alternative: Option<&'static str>,
}
