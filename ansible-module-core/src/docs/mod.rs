//! `DOCUMENTATION`, `EXAMPLES` and `RETURN`, from doc comments and types.

pub(crate) mod markup;
mod options;

use crate::declaration::{Kind, Literal, Package, PluginDecl, PluginKind, ReturnDecl, ReturnField};
use crate::spec::{OptionSpec, Spec};
use crate::{Dict, Value};
use markup::Scope;

/// The first paragraph, as plain text with no full stop.
pub(crate) fn summary(doc: &str) -> String {
    let first = markup::sections(doc)
        .into_iter()
        .flat_map(|section| section.paragraphs)
        .next();
    first
        .unwrap_or_default()
        .trim_end_matches('.')
        .replace('`', "")
        .replace("\\", "")
}

pub(crate) fn sections(plugin: &PluginDecl, package: &Package) -> Dict {
    let declared = plugin.declared;
    let spec = Spec::from(declared);
    let scope = Scope {
        root: &spec,
        level: &spec,
        prefix: "",
        option: None,
    };
    let is_task = plugin.kind.is_task();
    let mut doc = Dict::new().with(if is_task { "module" } else { "name" }, plugin.name());
    doc.insert("short_description", summary(declared.doc));
    let mut parts = prose(declared.doc, scope);
    let (terms, returns) = (parts.remove("terms"), parts.remove("returns"));
    doc.extend(parts);
    doc.insert_some("version_added", declared.version_added);
    doc.insert("author", authors(plugin, package));

    let mut options = options::options(scope, plugin.kind.is_configurable());
    let returns = if is_task {
        doc.insert("attributes", attributes(plugin, &spec));
        return_fields(plugin.returns.fields, scope)
    } else {
        let (first, result) = if plugin.kind == PluginKind::Lookup {
            let terms = terms.unwrap_or_else(|| vec!["What to look up."].into());
            (
                Dict::new()
                    .with("description", terms)
                    .with("type", "list")
                    .with("elements", "raw")
                    .into(),
                "_raw",
            )
        } else {
            let rest = Vec::from_iter(
                spec.options
                    .iter()
                    .skip(1)
                    .map(|option| option.name.as_str()),
            );
            doc.insert_some("positional", (!rest.is_empty()).then(|| rest.join(", ")));
            (
                spec.options
                    .first()
                    .and_then(|input| options.remove(&input.name))
                    .unwrap_or_default(),
                "_value",
            )
        };
        let first_name = if plugin.kind == PluginKind::Lookup {
            "_terms"
        } else {
            "_input"
        };
        options = [(first_name.to_owned(), first)]
            .into_iter()
            .chain(options)
            .collect();
        let description = returns.unwrap_or_else(|| vec!["The result."].into());
        Dict::new().with(result, return_entry(description, &plugin.returns, scope))
    };
    doc.insert_some("options", options);
    let examples = declared
        .examples
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n");
    let examples = if examples.is_empty() {
        markup::examples(declared.doc)
    } else {
        examples
    };
    Dict::new()
        .with("DOCUMENTATION", doc)
        .with("EXAMPLES", examples)
        .with("RETURN", returns)
}

/// The description, and the sections under the headings that Ansible has a key for.
fn prose(doc: &str, scope: Scope<'_>) -> Dict {
    let mut description = Vec::new();
    let mut parts = Dict::new().with("description", Value::Null);
    for section in markup::sections(doc) {
        match section.heading.to_ascii_lowercase().as_str() {
            key @ ("notes" | "requirements" | "terms" | "returns") => {
                parts.insert_some(
                    key,
                    Value::from_iter(section.paragraphs.iter().map(|text| scope.inline(text))),
                );
            }
            "examples" => {}
            _ => description.extend(scope.section(&section)),
        }
    }
    if description.len() > 1 {
        description.remove(0);
    }
    parts.with("description", description)
}

fn authors(plugin: &PluginDecl, package: &Package) -> Value {
    if !plugin.declared.authors.is_empty() {
        return plugin.declared.authors.iter().copied().collect();
    }
    if package.authors.is_empty() {
        return vec![format!(
            "The {} authors",
            package.collection.unwrap_or(package.name)
        )]
        .into();
    }
    // Ansible's linters refuse an email address here.
    package
        .authors
        .split(':')
        .map(|author| author.split(" <").next().unwrap_or(author))
        .collect()
}

fn attributes(plugin: &PluginDecl, spec: &Spec) -> Dict {
    let attribute = |description: &str, support: &str| {
        Dict::new()
            .with("description", description)
            .with("support", support)
    };
    let check_mode = if plugin.declared.check_mode {
        "full"
    } else {
        "none"
    };
    let diff_mode = if plugin.declared.read_only {
        "N/A"
    } else {
        "full"
    };
    let mut attributes = Dict::new()
        .with(
            "check_mode",
            attribute("Can predict its changes without making them.", check_mode),
        )
        .with(
            "diff_mode",
            attribute("Can show what it changes, or would change.", diff_mode),
        )
        .with(
            "platform",
            attribute("The systems that it can manage.", "N/A").with("platforms", "posix"),
        );
    if plugin.kind == PluginKind::Action || spec.any(|option| option.content.is_some()) {
        attributes.insert(
            "action",
            attribute("Does part of its work on the controller.", "full"),
        );
    }
    attributes
}

/// An option's name as it leads to a suboption in `O(..)`.
fn path_part(option: &OptionSpec) -> String {
    format!(
        "{}{}",
        option.name,
        if option.kinds[0] == Kind::List {
            "[]"
        } else {
            ""
        }
    )
}

fn return_fields(fields: &[ReturnField], scope: Scope<'_>) -> Dict {
    let describe = |field: &ReturnField| {
        let mut entry = return_entry(scope.paragraphs(field.doc).into(), &field.ty, scope);
        let usual = if field.ty.optional {
            "success, and may be null"
        } else {
            "success"
        };
        entry.insert("returned", field.returned.unwrap_or(usual));
        entry.insert_some("sample", field.sample.map(Literal::to_value));
        entry.insert_some("version_added", field.version_added);
        entry
    };
    fields
        .iter()
        .map(|field| (field.name, describe(field)))
        .collect()
}

fn return_entry(description: Value, ty: &ReturnDecl, scope: Scope<'_>) -> Dict {
    let mut entry = Dict::new()
        .with("description", description)
        .with("type", ty.kind.name());
    let element = ty.item.filter(|_| ty.kind == Kind::List);
    entry.insert_some("elements", element.map(|element| element.kind.name()));
    entry.insert_some(
        "contains",
        return_fields(element.unwrap_or(ty).fields, scope),
    );
    entry
}
