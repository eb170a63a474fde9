//! A struct for one level of options, with the enums and structs that its fields need.

use ansible_module_core::__private::tool::{OptionSpec, Spec, python};
use ansible_module_core::{Dict, Value};

use super::field::Field;
use super::names::{Idents, is_reserved};
use super::writer::Writer;
use super::{common, constraints, differences, prose, repair};

pub struct Level<'a> {
    pub spec: &'a Spec,
    /// The same options as Python wrote them, and as it documents them.
    pub raw: &'a Value,
    pub docs: &'a Value,
    /// The names of the options that lead here.
    pub path: Vec<String>,
}

impl Level<'_> {
    fn path_to(&self, name: &str) -> Vec<String> {
        let mut path = self.path.clone();
        path.push(name.into());
        path
    }

    /// How a finding names one of its options, such as `rules.port`.
    fn place_of(&self, name: &str) -> String {
        self.path_to(name).join(".")
    }
}

/// A struct that is being written.
#[derive(Default)]
struct Draft {
    body: String,
    /// The definitions of the types that its fields use.
    types: String,
    fields: Vec<Field>,
    idents: Idents,
    /// The names of all its options, and the aliases so far.
    taken: Vec<String>,
}

/// The struct of a module's top-level options.
pub struct ModuleStruct {
    pub source: String,
    /// Whether it has the method `url_options`.
    pub gathers_url_options: bool,
}

impl Writer<'_> {
    pub fn module_struct(
        &mut self,
        name: &str,
        attributes: &str,
        level: &Level<'_>,
    ) -> ModuleStruct {
        let has_file_options = common::has_file_options(level.spec);
        let redefined = common::redefined_file_options(level.spec);
        let mut draft = self.draft(level, has_file_options && redefined.is_empty());
        if has_file_options && !redefined.is_empty() {
            let note = format!(
                "the module declares {} in its own way, so the common file options are plain fields; \
                 pass them on with `FileOptions::new()` and its methods",
                quoted(&redefined)
            );
            draft.body += &self.finding("", &note);
        }
        let gathers_url_options = common::has_url_options(level.spec);
        if gathers_url_options {
            draft.types += &self.url_options_method(name, &draft.fields);
        }
        ModuleStruct {
            source: self.finish(draft, &format!("pub struct {name}"), attributes, level),
            gathers_url_options,
        }
    }

    fn inner_struct(&mut self, name: &str, level: &Level<'_>) -> String {
        let draft = self.draft(level, false);
        self.finish(draft, &format!("struct {name}"), "", level)
    }

    /// A field for each option, or one for all the common file options if they are flattened.
    fn draft(&mut self, level: &Level<'_>, flattens_file_options: bool) -> Draft {
        let mut draft = Draft::default();
        let members = common::file_members();
        for option in &level.spec.options {
            draft.taken.push(option.name.clone());
        }
        for option in &level.spec.options {
            let is_member = members.iter().any(|member| member.name == option.name);
            if !(flattens_file_options && is_member) {
                self.add_field(&mut draft, option, level);
            }
        }
        if flattens_file_options {
            self.add_file_options(&mut draft, level);
        }

        for (name, _) in level.docs.as_dict().into_iter().flat_map(Dict::iter) {
            if draft.fields.iter().all(|field| field.option.name != name) {
                let note = format!("`{name}` is documented, but is no option in the ported code");
                draft.body += &self.finding(&level.place_of(name), &note);
            }
        }
        draft
    }

    fn finish(
        &mut self,
        draft: Draft,
        declaration: &str,
        attributes: &str,
        level: &Level<'_>,
    ) -> String {
        let place = level.path.join(".");
        let constraints = constraints::attributes(self, level.spec, &draft.fields, &place);
        let Draft { body, types, .. } = draft;
        format!(
            "#[derive(ModuleArgs)]\n{attributes}{constraints}{declaration} {{\n{body}}}\n\n{types}"
        )
    }

    fn add_file_options(&mut self, draft: &mut Draft, level: &Level<'_>) {
        let (ident, _) = draft.idents.field("file_options");
        let rust_type = self.import("files::FileOptions");
        let mut documented = Vec::new();
        for member in common::file_members() {
            let name = member.name.as_str();
            for note in self.notes_on_documentation(&member, level) {
                draft.body += &self.finding(name, &note);
            }
            if !level.docs[name].is_null() {
                documented.push(member.name.clone());
            }
            draft
                .fields
                .push(Field::new(&member, format!("{ident}.{name}")));
        }
        if !documented.is_empty() {
            let note = format!("`{rust_type}` has its own text for {}", quoted(&documented));
            draft.body += &self.finding("", &note);
        }
        draft.body += &format!("#[arg(flatten)]\n{ident}: {rust_type},\n");
    }

    fn add_field(&mut self, draft: &mut Draft, option: &OptionSpec, level: &Level<'_>) {
        let name = option.name.as_str();
        let place = level.place_of(name);
        if is_reserved(name) {
            let note = format!("Ansible reserves the name `{name}`, so the option is left out");
            draft.body += &self.finding(&place, &note);
            return;
        }
        let (ident, rename) = draft.idents.field(name);
        let mut field = Field::new(option, ident);

        let mut notes = prose::texts(&level.raw[name][repair::NOTES]);
        notes.extend(repair::repair(&mut field.option, &mut draft.taken));
        notes.extend(self.notes_on_documentation(&field.option, level));
        for note in notes {
            draft.body += &self.finding(&place, &note);
        }

        let is_top_level = level.path.is_empty();
        draft.body += &self.option_doc(&field.option, &level.docs[name], is_top_level, &place);
        let innermost = self.innermost_type(&mut field, level, &mut draft.types);
        field.keys_struct = self.keys_struct(&field.option, level, &mut draft.types);
        let rust_type = wrapped_type(innermost, &field.option);
        let mut settings = Vec::from_iter(rename);
        let is_from_fragment =
            is_top_level && self.own_options.is_some_and(|own| own[name].is_null());
        if is_from_fragment {
            settings.push("from_fragment".into());
        } else {
            settings.extend(self.version_added(&level.docs[name]));
        }
        draft.body += &field.attributes(settings);
        draft.body += &format!("{}: {rust_type},\n", field.path);
        draft.fields.push(field);
    }

    fn notes_on_documentation(&self, option: &OptionSpec, level: &Level<'_>) -> Vec<String> {
        let docs = &level.docs[option.name.as_str()];
        if !docs.is_null() {
            differences::of_option(option, docs)
        } else if self.has_documentation {
            vec![format!("the original does not document `{}`", option.name)]
        } else {
            Vec::new()
        }
    }

    /// If only the documentation knows an option's keys, adds their struct to `types` and names it.
    fn keys_struct(
        &mut self,
        option: &OptionSpec,
        level: &Level<'_>,
        types: &mut String,
    ) -> Option<String> {
        let inner = Level {
            spec: option.documented_keys.as_ref()?,
            raw: &Value::Null,
            docs: &level.docs[option.name.as_str()]["suboptions"],
            path: level.path_to(&option.name),
        };
        let name = self.types.claim(&inner.path, "Keys");
        *types += &self.inner_struct(&name, &inner);
        Some(name)
    }

    /// If it is a new struct or enum, its definition is added to `types`.
    fn innermost_type(
        &mut self,
        field: &mut Field,
        level: &Level<'_>,
        types: &mut String,
    ) -> String {
        let option = &field.option;
        let name = option.name.as_str();
        let docs = &level.docs[name];
        let path = level.path_to(name);
        if let Some(spec) = &option.suboptions {
            let struct_name = self.types.claim(&path, "Options");
            let inner = Level {
                spec,
                raw: &level.raw[name]["options"],
                docs: &docs["suboptions"],
                path,
            };
            *types += &self.inner_struct(&struct_name, &inner);
            struct_name
        } else if option.choices.is_empty() {
            self.plain_type(option.kinds[option.kinds.len() - 1]).into()
        } else {
            let enum_name = self.types.claim(&path, "Choice");
            *types += &self.choices_enum(&enum_name, field, &docs["choices"], &path.join("."));
            enum_name
        }
    }

    fn choices_enum(&mut self, name: &str, field: &mut Field, docs: &Value, place: &str) -> String {
        let mut idents = Idents::default();
        let mut body = String::new();
        for (choice, _) in &field.option.choices {
            let text = python::to_text(choice);
            let (ident, is_default_spelling) = idents.variant(&text);
            body += &self.doc_comment(&docs[text.as_str()], None, place);
            body += &match choice {
                Value::String(_) if is_default_spelling => format!("{ident},\n"),
                Value::String(_) => format!("#[choice(rename = {text:?})]\n{ident},\n"),
                number => format!("{ident} = {number},\n"),
            };
            field.variants.push(format!("{name}::{ident}"));
        }
        format!("#[derive(Choices, Clone, Copy, Debug, PartialEq)]\nenum {name} {{\n{body}}}\n\n")
    }
}

fn wrapped_type(mut rust_type: String, option: &OptionSpec) -> String {
    if option.kinds.len() > 1 {
        rust_type = format!("Vec<{rust_type}>");
    }
    if option.is_secret() {
        rust_type = format!("Secret<{rust_type}>");
    }
    if !option.required && option.default.is_none() && !option.apply_defaults {
        rust_type = format!("Option<{rust_type}>");
    }
    rust_type
}

fn quoted(names: &[String]) -> String {
    format!("`{}`", names.join("`, `"))
}
