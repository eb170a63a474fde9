//! What is collected while one module's file is written.

use std::collections::BTreeSet;

use ansible_module_core::__private::tool::{Kind, Spec};
use ansible_module_core::Value;

use super::names::TypeNames;
use super::syntax::wrap;

/// The other files of this folder add the methods that write each part.
pub struct Writer<'a> {
    /// The module's top-level options.
    pub root: &'a Spec,
    /// False for a bare spec.
    pub has_documentation: bool,
    /// The collection whose `version_added`s are kept.
    pub keeps_versions_of: Option<&'a str>,
    /// The options that the module documents itself, if fragments document the others.
    pub own_options: Option<&'a Value>,
    pub types: TypeNames,
    /// Paths that start with `std`, or else are inside `ansible_module_core`.
    imports: BTreeSet<&'static str>,
    pub findings: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(root: &'a Spec, has_documentation: bool) -> Self {
        Self {
            root,
            has_documentation,
            keeps_versions_of: None,
            own_options: None,
            types: TypeNames::new(root),
            imports: BTreeSet::new(),
            findings: Vec::new(),
        }
    }

    /// Reports a difference from the original, and returns the comment that marks its place.
    pub fn finding(&mut self, place: &str, text: &str) -> String {
        if place.is_empty() {
            self.findings.push(text.into());
        } else {
            self.findings.push(format!("{place}: {text}"));
        }
        wrap("// PORT: ", "// ", text)
    }

    /// The Rust type for one of Ansible's, which is imported if the prelude lacks it.
    pub fn plain_type(&mut self, kind: Kind) -> &'static str {
        match kind {
            Kind::Str => "String",
            Kind::Bool => "bool",
            Kind::Int => "i64",
            Kind::Float => "f64",
            Kind::List => "Vec<Value>",
            Kind::Dict => "Dict",
            Kind::Raw => "Value",
            Kind::Path => self.import("std::path::PathBuf"),
            Kind::Json => self.import("JsonText"),
            Kind::JsonArg => self.import("JsonArg"),
            Kind::Bytes => self.import("ByteSize"),
            Kind::Bits => self.import("BitSize"),
        }
    }

    /// Returns the name by which the file can then use it.
    pub fn import(&mut self, path: &'static str) -> &'static str {
        self.imports.insert(path);
        path.rsplit("::").next().unwrap_or(path)
    }

    /// The features of `ansible-module-core` that the imports need. Each is named as its module is.
    pub fn features(&self) -> Vec<&'static str> {
        let mut features = vec!["files", "http"];
        features.retain(|feature| self.imports.iter().any(|path| path.starts_with(feature)));
        features
    }

    pub fn use_statements(&self) -> String {
        let mut from_std = String::new();
        let mut from_core = String::new();
        for path in &self.imports {
            if path.starts_with("std") {
                from_std += &format!("use {path};\n\n");
            } else {
                from_core += &format!("use ansible_module_core::{path};\n");
            }
        }
        format!("{from_std}{from_core}use ansible_module_core::prelude::*;\n")
    }
}
