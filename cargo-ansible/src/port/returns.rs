//! The output struct, from `RETURN`.

use ansible_module_core::__private::tool::{Kind, expected_type, reserved_key};
use ansible_module_core::Value;

use super::common::has_file_options;
use super::differences::choice_values;
use super::names::Idents;
use super::prose::{described_choices, texts};
use super::syntax::{attribute, literal};
use super::writer::Writer;

const FACTS: &str = "ansible_facts";
const PATH_INFO_KEYS: [&str; 8] = [
    "state",
    "mode",
    "owner",
    "group",
    "uid",
    "gid",
    "size",
    "secontext",
];

/// What `RETURN`, or the `contains` of one of its entries, becomes.
pub struct Output {
    /// The name of the struct. There is none if no key could become a field.
    pub struct_name: Option<String>,
    /// The struct and those inside it, after the comments on what is left out.
    pub source: String,
}

/// A struct that is being written.
#[derive(Default)]
struct Draft {
    body: String,
    /// The definitions of the types that its fields use.
    types: String,
    idents: Idents,
}

impl Writer<'_> {
    pub fn output(&mut self, module: &str, struct_name: String, returns: &Value) -> Output {
        let mut draft = Draft::default();
        let mut entries = returns.clone();
        self.add_path_info(&mut draft, &mut entries);
        let mut output = self.output_struct(struct_name, draft, &entries, &[]);
        if module.ends_with("_facts") && output.struct_name.is_some() && returns[FACTS].is_null() {
            let note = "the documentation does not say which return values are facts; \
                move those into a struct, in a field with `#[output(facts)]`";
            output.source.insert_str(0, &self.finding("", note));
        }
        output
    }

    /// For a file module that returns its path, one field takes the place of the keys that Python adds.
    fn add_path_info(&mut self, draft: &mut Draft, returns: &mut Value) {
        let Value::Dict(entries) = returns else {
            return;
        };
        let returns_a_path = entries.contains_key("path") || entries.contains_key("dest");
        if !returns_a_path || !has_file_options(self.root) {
            return;
        }
        for key in PATH_INFO_KEYS {
            entries.remove(key);
        }
        let note = format!(
            "Python adds {} to a result that has a path; `PathInfo::of` gives them, with its own text",
            PATH_INFO_KEYS.join(", ")
        );
        draft.body += &self.finding("", &note);
        let (ident, _) = draft.idents.field("path_info");
        let rust_type = self.import("files::PathInfo");
        draft.body += &format!("#[output(flatten)]\n{ident}: Option<{rust_type}>,\n");
    }

    /// `path` has the keys that lead to these entries.
    fn output_struct(
        &mut self,
        name: String,
        mut draft: Draft,
        entries: &Value,
        path: &[String],
    ) -> Output {
        let is_top_level = path.is_empty();
        let mut notes = String::new();
        for (key, entry) in entries.as_dict().into_iter().flat_map(|dict| dict.iter()) {
            let mut path = path.to_vec();
            path.push(key.into());
            let is_reserved = is_top_level && key != FACTS && reserved_key(key).is_some();
            if is_reserved || matches!(key, "" | "__ansible_type") {
                let instead = reserved_key(key).unwrap_or("choose another name");
                let note = format!("Ansible reserves `{key}`, so it is no field; {instead}");
                notes += &self.finding(&place(&path), &note);
            } else if is_placeholder(key) {
                self.add_free_form_keys(&mut draft, key, &path);
            } else {
                self.add_return_field(&mut draft, key, entry, &path);
            }
        }

        let Draft { body, types, .. } = draft;
        if body.is_empty() {
            return Output {
                struct_name: None,
                source: notes,
            };
        }
        let declaration = if is_top_level {
            "pub struct"
        } else {
            "#[output(nested)]\nstruct"
        };
        let source =
            format!("{notes}#[derive(ModuleOutput)]\n{declaration} {name} {{\n{body}}}\n\n{types}");
        Output {
            struct_name: Some(name),
            source,
        }
    }

    fn add_free_form_keys(&mut self, draft: &mut Draft, key: &str, path: &[String]) {
        let note =
            format!("`{key}` stands for keys of any name, which the port's page does not describe");
        draft.body += &self.finding(&place(path), &note);
        let (ident, _) = draft.idents.field(key);
        draft.body += &format!("#[output(flatten)]\n{ident}: Dict,\n");
    }

    fn add_return_field(&mut self, draft: &mut Draft, key: &str, entry: &Value, path: &[String]) {
        let is_top_level = path.len() == 1;
        let is_facts = is_top_level && key == FACTS;
        let kind = if is_facts {
            Kind::Dict
        } else {
            return_kind(&entry["type"])
        };
        let mut rust_type = match expected_type(key) {
            Some((expected, rust_type)) if is_top_level => {
                if expected != kind {
                    let note = format!(
                        "Ansible reads `{key}` itself, so its type is {} now",
                        expected.name()
                    );
                    draft.body += &self.finding(&place(path), &note);
                }
                rust_type.into()
            }
            _ => self.return_type(kind, entry, path, &mut draft.types),
        };

        let (ident, rename) = draft.idents.field(key);
        let mut settings = Vec::new();
        if is_facts {
            settings.push("facts".into());
        } else {
            settings.extend(rename);
        }
        let condition = texts(&entry["returned"]).join(" ");
        if !matches!(condition.trim(), "always" | "success" | "") {
            // Python leaves such a key out, and playbooks test it with `is defined`.
            settings.push("omit_none".into());
            settings.push(format!("returned = {:?}", condition.trim()));
            rust_type = format!("Option<{rust_type}>");
        }
        if !entry["sample"].is_null() {
            settings.push(format!("sample = {}", literal(&entry["sample"])));
        }
        settings.extend(self.version_added(entry));
        draft.body += &self.return_doc(entry, &place(path));
        draft.body += &format!("{}{ident}: {rust_type},\n", attribute("output", settings));
    }

    fn return_doc(&mut self, entry: &Value, place: &str) -> String {
        let mut description = texts(&entry["description"]);
        let choices: Vec<String> = texts(&choice_values(&entry["choices"]))
            .iter()
            .map(|choice| format!("C({choice})"))
            .collect();
        if !choices.is_empty() {
            description.push(format!("One of {}.", choices.join(", ")));
        }
        description.extend(described_choices(&entry["choices"], |_| true));
        if description.is_empty() {
            return "/// TODO: describe this.\n".into();
        }
        self.doc_comment(&description.into(), None, place)
    }

    /// If it needs a new struct, the definition is added to `types`.
    fn return_type(
        &mut self,
        kind: Kind,
        entry: &Value,
        path: &[String],
        types: &mut String,
    ) -> String {
        let contains = &entry["contains"];
        let innermost = if contains.as_dict().is_some_and(|fields| !fields.is_empty()) {
            let name = self.types.claim(path, "Output");
            let inner = self.output_struct(name, Draft::default(), contains, path);
            *types += &inner.source;
            inner.struct_name.unwrap_or("Dict".into())
        } else if kind == Kind::List {
            self.plain_type(return_kind(&entry["elements"])).into()
        } else {
            self.plain_type(kind).into()
        };
        if kind == Kind::List {
            format!("Vec<{innermost}>")
        } else {
            innermost
        }
    }
}

fn place(path: &[String]) -> String {
    format!("return value {}", path.join("."))
}

/// Whether a key is written as `<name>` or `{name}`, in whole or in part.
fn is_placeholder(key: &str) -> bool {
    (key.contains('<') && key.contains('>')) || (key.contains('{') && key.contains('}'))
}

/// A type that is unknown, or that only options have, becomes `raw`.
fn return_kind(name: &Value) -> Kind {
    let name = name.as_str().unwrap_or_default();
    if name == "complex" {
        return Kind::Dict;
    }
    match Kind::named(name) {
        None | Some(Kind::Json | Kind::JsonArg | Kind::Bytes | Kind::Bits) => Kind::Raw,
        Some(kind) => kind,
    }
}
