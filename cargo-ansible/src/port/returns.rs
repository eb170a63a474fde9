//! The output struct, from `RETURN`.

use ansible_module_core::__private::tool::{Kind, expected_type, reserved_key};
use ansible_module_core::Value;

use super::Writer;
use super::names::Idents;
use super::options::{attribute, literal};
use super::prose::texts;

impl Writer<'_> {
    /// Gives no struct, though perhaps comments, if there are no fields.
    pub fn output_struct(&mut self, name: &str, returns: &Value, nested: bool) -> String {
        let (mut notes, mut body, mut types) = (String::new(), String::new(), String::new());
        let mut idents = Idents::default();
        for (key, entry) in returns
            .as_dict()
            .into_iter()
            .flat_map(|returns| returns.iter())
        {
            let place = format!("return value {key}");
            if (reserved_key(key).is_some() && !nested) || matches!(key, "" | "__ansible_type") {
                notes += &self.finding(
                    &place,
                    &format!(
                        "Ansible reserves `{key}`, so it is no field; `Context` sets such values"
                    ),
                );
                continue;
            }
            let returned = entry["returned"]
                .as_str()
                .filter(|returned| !matches!(*returned, "always" | "success" | ""));
            let mut rust_type = match expected_type(key) {
                Some((_, rust_type)) if !nested => rust_type.into(),
                _ => self.return_type(key, entry, &mut types),
            };
            if returned.is_some() {
                rust_type = format!("Option<{rust_type}>");
            }
            let (ident, rename) = idents.field(key);
            let sample = Some(&entry["sample"]).filter(|sample| !sample.is_null());
            let settings = (rename.into_iter())
                .chain(returned.map(|returned| format!("returned = {returned:?}")))
                .chain(sample.map(|sample| format!("sample = {}", literal(sample))));
            let mut description = texts(&entry["description"]);
            let choices = Vec::from_iter(
                texts(&entry["choices"])
                    .iter()
                    .map(|choice| format!("C({choice})")),
            );
            description
                .extend((!choices.is_empty()).then(|| format!("One of {}.", choices.join(", "))));
            let comment = self.doc_comment(&description.into(), None, &place);
            body += if comment.is_empty() {
                "/// TODO: describe this.\n"
            } else {
                &comment
            };
            body += &format!("{}{ident}: {rust_type},\n", attribute("output", settings));
        }
        let declaration = if nested {
            "#[output(nested)]\nstruct"
        } else {
            "pub struct"
        };
        if body.is_empty() {
            notes
        } else {
            format!("{notes}#[derive(ModuleOutput)]\n{declaration} {name} {{\n{body}}}\n\n{types}")
        }
    }

    fn return_type(&mut self, key: &str, entry: &Value, types: &mut String) -> String {
        let kind = |key: &str| match entry[key].as_str() {
            Some("complex") => Kind::Dict,
            name => name
                .and_then(Kind::named)
                .filter(|kind| {
                    !matches!(kind, Kind::Json | Kind::JsonArg | Kind::Bytes | Kind::Bits)
                })
                .unwrap_or(Kind::Raw),
        };
        let is_list = kind("type") == Kind::List;
        let innermost = if entry["contains"]
            .as_dict()
            .is_some_and(|fields| !fields.is_empty())
        {
            let name = self.types.claim(key, "Output");
            *types += &self.output_struct(&name, &entry["contains"], true);
            name
        } else {
            self.plain_type(kind(if is_list { "elements" } else { "type" }))
                .into()
        };
        if is_list {
            format!("Vec<{innermost}>")
        } else {
            innermost
        }
    }
}
