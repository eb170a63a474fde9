//! One plugin's documentation, laid out as Ansible expects for its kind.

use super::attributes::attributes;
use super::scope::Scope;
use super::{blocks, deprecation, markup, options, returns, see_also};
use crate::declaration::{Package, PluginDecl, PluginKind, StructDecl};
use crate::spec::Spec;
use crate::{Dict, Value};

/// `DOCUMENTATION`, `EXAMPLES` and `RETURN`, under those keys.
pub fn sections(plugin: &PluginDecl, package: &Package) -> Dict {
    let declared = plugin.declared;
    let spec = Spec::from(declared);
    let scope = Scope::top(&spec);

    let mut prose = prose(declared.doc, scope);
    let terms_text = prose
        .remove("terms")
        .unwrap_or_else(|| vec!["What to look up."].into());
    let result_text = prose
        .remove("returns")
        .unwrap_or_else(|| vec!["The result."].into());

    let mut doc = Dict::new().with(name_key(plugin.kind), plugin.name());
    doc.insert("short_description", markup::summary(declared.doc));
    doc.extend(prose);
    doc.insert_some("version_added", declared.version_added);
    if let Some(deprecated) = &declared.deprecation {
        doc.insert("deprecated", deprecation::section(deprecated, scope));
    }
    doc.insert("author", authors(declared, package));

    let mut options = options::options(scope, plugin.kind.is_configurable());
    if !plugin.kind.is_task() {
        deprecation::mark_options(&spec, &mut options);
    }
    let mut fragments = declared.doc_fragments.to_vec();
    if !fragments.is_empty() {
        for field in declared.flat_fields() {
            if field.from_fragment {
                options.remove(field.name);
            }
        }
    }
    let returned = match plugin.kind {
        PluginKind::Module | PluginKind::Action => {
            doc.insert("attributes", attributes(plugin, package, scope));
            doc.insert_some("options", options);
            returns::fields(&plugin.returns, scope)
        }
        PluginKind::Filter | PluginKind::Test => {
            doc.insert_some("positional", positional(&spec));
            doc.insert("options", function_options(&spec, options));
            Dict::new().with(
                "_value",
                returns::entry(result_text, &plugin.returns, scope),
            )
        }
        PluginKind::Lookup => {
            doc.insert("options", lookup_options(terms_text, options));
            Dict::new().with("_raw", returns::entry(result_text, &plugin.returns, scope))
        }
        PluginKind::Inventory => {
            fragments.extend([
                "ansible.builtin.constructed",
                "ansible.builtin.inventory_cache",
            ]);
            doc.insert("options", inventory_options(plugin.name(), options));
            Dict::new()
        }
    };

    doc.insert_some("extends_documentation_fragment", fragments);

    Dict::new()
        .with("DOCUMENTATION", doc)
        .with("EXAMPLES", examples(declared))
        .with("RETURN", returned)
}

fn name_key(kind: PluginKind) -> &'static str {
    match kind {
        PluginKind::Module | PluginKind::Action => "module",
        PluginKind::Filter | PluginKind::Test | PluginKind::Lookup | PluginKind::Inventory => {
            "name"
        }
    }
}

/// The description, and the sections under the headings that Ansible has a key for.
fn prose(doc: &str, scope: Scope<'_>) -> Dict {
    let mut description = Vec::new();
    let mut keyed = Dict::new();
    let mut references = Vec::new();
    for mut section in blocks::sections(doc) {
        let key = section.heading.to_ascii_lowercase();
        match key.as_str() {
            "notes" | "requirements" | "terms" | "returns" => {
                let paragraphs: Value = section
                    .paragraphs
                    .iter()
                    .map(|text| markup::inline(text, scope))
                    .collect();
                keyed.insert_some(&key, paragraphs);
            }
            "see also" => {
                references.extend(see_also::take_entries(&mut section, scope));
                // Ansible has no place for prose there.
                if !section.paragraphs.is_empty() {
                    description.extend(markup::section(&section, scope));
                }
            }
            "examples" => {}
            _ => description.extend(markup::section(&section, scope)),
        }
    }
    // The first paragraph is the short description, and is repeated only if there is no other.
    if description.len() > 1 {
        description.remove(0);
    }
    let mut prose = Dict::new().with("description", description);
    prose.extend(keyed);
    prose.insert_some("seealso", references);
    prose
}

fn authors(declared: &StructDecl, package: &Package) -> Vec<String> {
    if !declared.authors.is_empty() {
        return declared.authors.iter().copied().map(String::from).collect();
    }
    if package.authors.is_empty() {
        let project = package.collection.unwrap_or(package.name);
        return vec![as_linters_take_it(&format!("The {project} authors"))];
    }
    package.authors.split(':').map(as_linters_take_it).collect()
}

/// Ansible's linters reject an email address in `author`, and want a handle on GitHub or word that there is none.
fn as_linters_take_it(author: &str) -> String {
    let name = author.split(" <").next().unwrap_or(author);
    if name.contains("(@") {
        name.to_owned()
    } else {
        format!("{name} (!UNKNOWN)")
    }
}

/// The declared examples, or else those in the doc comment.
fn examples(declared: &StructDecl) -> String {
    let text = declared.examples.trim_start_matches('\u{feff}');
    if text.is_empty() {
        blocks::examples(declared.doc)
    } else {
        text.replace("\r\n", "\n")
    }
}

/// The parameters of a filter or test that follow its input.
fn positional(spec: &Spec) -> Option<String> {
    let parameters = spec.options.iter().skip(1);
    let names: Vec<&str> = parameters.map(|option| option.name.as_str()).collect();
    if names.is_empty() {
        None
    } else {
        Some(names.join(", "))
    }
}

/// Ansible calls the first parameter of a filter or test `_input`.
fn function_options(spec: &Spec, mut options: Dict) -> Dict {
    let input = match spec.options.first() {
        Some(first) => options.remove(&first.name),
        None => None,
    };
    let mut all = Dict::new().with("_input", input);
    all.extend(options);
    all
}

/// Ansible documents a lookup's terms as the option `_terms`.
fn lookup_options(terms_text: Value, options: Dict) -> Dict {
    let terms = Dict::new()
        .with("description", terms_text)
        .with("type", "list")
        .with("elements", "raw");
    let mut all = Dict::new().with("_terms", terms);
    all.extend(options);
    all
}

/// Every inventory file names its plugin in the option `plugin`.
fn inventory_options(name: &str, options: Dict) -> Dict {
    let description = vec![
        "The name of this plugin.".to_owned(),
        format!("The name of the file must end in C({name}.yml) or C({name}.yaml)."),
    ];
    let plugin = Dict::new()
        .with("description", description)
        .with("type", "str")
        .with("required", true);
    let mut all = Dict::new().with("plugin", plugin);
    all.extend(options);
    all
}
