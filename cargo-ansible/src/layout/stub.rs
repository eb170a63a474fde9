//! A module's Python file, which holds its documentation, and starts the executable under `async`.

use ansible_module_core::__private::tool::python;
use ansible_module_core::{Dict, Value};

use super::python_docs::python_docs;
use super::{NOTICE, sanity};
use crate::describe::Plugin;
use crate::project::Project;

const SHIM: &str = include_str!("../../python/shims/module.py");
/// Python 2 must be told the encoding of the documentation.
const HEADER: &str = "#!/usr/bin/python\n# -*- coding: utf-8 -*-\n";
/// ansible-test 2.16 asks for exactly these lines.
const BOILERPLATE: &str =
    "from __future__ import absolute_import, division, print_function\n\n__metaclass__ = type\n";
/// validate-modules wants an option to set `no_log` if one of these is anywhere in its name.
const SUSPECT_WORDS: [&str; 4] = ["pass", "secret", "token", "key"];

pub fn module(project: &Project, plugin: &Plugin) -> String {
    let licence = sanity::licence_header(project);
    let docs = python_docs(plugin);
    let mut arguments = plugin.spec.as_dict().cloned().unwrap_or_default();
    adapt_level(&mut arguments, "argument_spec", &project.collection());
    let spec = python::repr(&arguments.into());
    let shim = SHIM.replace("MODULE_NAME", &plugin.name).replace(
        "SPEC = {}  # type: dict[str, object]",
        &format!("SPEC = {spec}  # noqa: E501"),
    );
    format!("{HEADER}{NOTICE}{licence}\n{BOILERPLATE}\n{docs}{shim}")
}

/// Only ansible-test reads this spec, to compare it with the documentation.
fn adapt_level(level: &mut Dict, options_key: &str, collection: &str) {
    let Some(Value::Dict(options)) = level.get_mut(options_key) else {
        return;
    };
    for (name, option) in options.iter_mut() {
        if let Value::Dict(option) = option {
            adapt_option(name, option, collection);
            adapt_level(option, "options", collection);
        }
    }
}

fn adapt_option(name: &str, option: &mut Dict, collection: &str) {
    // It would have to be a Python function.
    option.remove("fallback");
    if option["no_log"] == Value::Bool(true) {
        option.remove("default");
    } else if SUSPECT_WORDS
        .iter()
        .any(|word| name.to_lowercase().contains(word))
    {
        option.insert("no_log", false);
    }

    let is_deprecated =
        option.contains_key("removed_in_version") || option.contains_key("removed_at_date");
    if is_deprecated && !option.contains_key("removed_from_collection") {
        option.insert("removed_from_collection", collection);
    }
    if let Some(Value::List(aliases)) = option.get_mut("deprecated_aliases") {
        for alias in aliases {
            if let Value::Dict(alias) = alias
                && !alias.contains_key("collection_name")
            {
                alias.insert("collection_name", collection);
            }
        }
    }
}
