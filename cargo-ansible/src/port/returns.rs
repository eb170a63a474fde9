//! The output struct, from `RETURN`.

use ansible_module_core::__private::tool::{Kind, expected_type, reserved_key};
use ansible_module_core::Value;

use super::names::Idents;
use super::prose::texts;
use super::syntax::{attribute, literal};
use super::writer::Writer;

impl Writer<'_> {
    /// Gives no struct, though perhaps comments, if there are no fields.
    pub fn output_struct(&mut self, name: &str, returns: &Value, nested: bool) -> String {
        let Some(returns) = returns.as_dict() else {
            return String::new();
        };
        let mut notes = String::new();
        let mut body = String::new();
        let mut types = String::new();
        let mut idents = Idents::default();
        for (key, entry) in returns.iter() {
            let place = format!("return value {key}");
            if (reserved_key(key).is_some() && !nested) || matches!(key, "" | "__ansible_type") {
                let note = format!(
                    "Ansible reserves `{key}`, so it is no field; `Context` sets such values"
                );
                notes += &self.finding(&place, &note);
                continue;
            }
            let mut rust_type = match expected_type(key) {
                Some((_, rust_type)) if !nested => rust_type.into(),
                _ => self.return_type(key, entry, &mut types),
            };

            let (ident, rename) = idents.field(key);
            let mut settings = Vec::new();
            settings.extend(rename);
            if let Some(condition) = entry["returned"].as_str()
                && !matches!(condition, "always" | "success" | "")
            {
                settings.push(format!("returned = {condition:?}"));
                rust_type = format!("Option<{rust_type}>");
            }
            if !entry["sample"].is_null() {
                settings.push(format!("sample = {}", literal(&entry["sample"])));
            }
            body += &self.return_doc(entry, &place);
            body += &format!("{}{ident}: {rust_type},\n", attribute("output", settings));
        }

        if body.is_empty() {
            return notes;
        }
        let declaration = if nested {
            "#[output(nested)]\nstruct"
        } else {
            "pub struct"
        };
        format!("{notes}#[derive(ModuleOutput)]\n{declaration} {name} {{\n{body}}}\n\n{types}")
    }

    fn return_doc(&mut self, entry: &Value, place: &str) -> String {
        let mut description = texts(&entry["description"]);
        let choices: Vec<String> = texts(&entry["choices"])
            .iter()
            .map(|choice| format!("C({choice})"))
            .collect();
        if !choices.is_empty() {
            description.push(format!("One of {}.", choices.join(", ")));
        }
        if description.is_empty() {
            return "/// TODO: describe this.\n".into();
        }
        self.doc_comment(&description.into(), None, place)
    }

    /// If it needs a new struct, the definition is added to `types`.
    fn return_type(&mut self, key: &str, entry: &Value, types: &mut String) -> String {
        let kind = return_kind(&entry["type"]);
        let contains = &entry["contains"];
        let innermost = if contains.as_dict().is_some_and(|fields| !fields.is_empty()) {
            let name = self.types.claim(key, "Output");
            *types += &self.output_struct(&name, contains, true);
            name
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
