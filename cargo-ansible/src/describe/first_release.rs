//! What the library of 0.1.0 leaves out of its description. A crate stays on that library when only the tool is updated.

use ansible_module_core::{Dict, Value};

/// The sources of a lookup's options, which that library states only in the documentation.
pub fn configuration(docs: &Value) -> Value {
    let Value::Dict(options) = &docs["DOCUMENTATION"]["options"] else {
        return Value::List(Vec::new());
    };
    let mut configured = Vec::new();
    for (name, option) in options.iter() {
        if option["vars"].is_null() && option["env"].is_null() && option["ini"].is_null() {
            continue;
        }
        let mut names = vec![Value::from(name)];
        names.extend_from_slice(list(&option["aliases"]));
        let entry = Dict::new()
            .with("names", names)
            .with("vars", source_names(&option["vars"]))
            .with("env", source_names(&option["env"]))
            .with("ini", list(&option["ini"]).to_vec())
            .with("is_list", option["type"].as_str() == Some("list"));
        configured.push(entry);
    }
    configured.into()
}

fn source_names(sources: &Value) -> Value {
    list(sources)
        .iter()
        .map(|source| source["name"].clone())
        .collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_list().unwrap_or_default()
}
