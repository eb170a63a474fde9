//! A struct for one level of options, with the enums and structs that its fields need.

use ansible_module_core::__private::tool::{OptionSpec, Spec, python};
use ansible_module_core::files::FileOptions;
use ansible_module_core::{ModuleArgs, Value};

use super::field::Field;
use super::names::{Idents, is_reserved};
use super::writer::Writer;
use super::{constraints, prose, repair};

pub struct Level<'a> {
    pub spec: &'a Spec,
    /// The same options as Python wrote them, and as it documents them.
    pub raw: &'a Value,
    pub docs: &'a Value,
    /// The way here, such as `rules.`.
    pub place: String,
    pub adds_file_options: bool,
}

/// How the options of `add_file_common_args` are written.
#[derive(PartialEq)]
enum CommonOptions {
    /// There are none, or the module redefines one, so each is an ordinary field.
    Ordinary,
    /// Each is an ordinary field, only so as to keep the module's own text for it.
    OwnText,
    /// They are one field, of type `FileOptions`.
    Flattened,
}

impl Level<'_> {
    fn common_options(&self, common: &Spec) -> CommonOptions {
        let mut names = common.options.iter().flat_map(OptionSpec::names);
        if !self.adds_file_options || names.any(|name| self.declares(name)) {
            return CommonOptions::Ordinary;
        }
        let is_documented = |option: &OptionSpec| !self.docs[option.name.as_str()].is_null();
        if common.options.iter().any(is_documented) {
            CommonOptions::OwnText
        } else {
            CommonOptions::Flattened
        }
    }

    /// Whether the module itself has this option. Only those from `FileOptions` have a `doc`.
    fn declares(&self, name: &str) -> bool {
        let option = self.spec.option(name);
        !self.raw[name].is_null() || option.is_some_and(|option| option.doc.is_empty())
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

impl Writer<'_> {
    pub fn options_struct(
        &mut self,
        declaration: &str,
        attributes: &str,
        level: &Level<'_>,
    ) -> String {
        let common = Spec::from(FileOptions::DECL);
        let common_options = level.common_options(&common);
        let mut draft = Draft::default();
        for option in &level.spec.options {
            draft.taken.push(option.name.clone());
        }

        let mut flattened = Vec::new();
        for option in &level.spec.options {
            if common_options == CommonOptions::Flattened && common.option(&option.name).is_some() {
                flattened.push(option);
            } else {
                self.add_field(&mut draft, option, level);
            }
        }
        match common_options {
            CommonOptions::Ordinary => {}
            CommonOptions::OwnText => {
                let advice = "the common file options keep their own text; \
                    `#[arg(flatten)] file: FileOptions` in their place would apply them";
                draft.body += &self.finding("", advice);
            }
            CommonOptions::Flattened => {
                let (ident, _) = draft.idents.field("file_options");
                let rust_type = self.import("files::FileOptions");
                draft.body += &format!("#[arg(flatten)]\n{ident}: {rust_type},\n");
                for option in flattened {
                    let path = format!("{ident}.{}", option.name);
                    draft.fields.push(Field::new(option, path));
                }
            }
        }

        let place = level.place.trim_end_matches('.');
        let constraints = constraints::attributes(self, level.spec, &draft.fields, place);
        let Draft { body, types, .. } = draft;
        format!(
            "#[derive(ModuleArgs)]\n{attributes}{constraints}{declaration} {{\n{body}}}\n\n{types}"
        )
    }

    fn add_field(&mut self, draft: &mut Draft, option: &OptionSpec, level: &Level<'_>) {
        let name = option.name.as_str();
        let place = format!("{}{name}", level.place);
        if is_reserved(name) {
            let note = format!("Ansible reserves the name `{name}`, so the option is left out");
            draft.body += &self.finding(&place, &note);
            return;
        }
        let (ident, rename) = draft.idents.field(name);
        let mut field = Field::new(option, ident);

        let mut notes = prose::texts(&level.raw[name][repair::NOTES]);
        notes.extend(repair::repair(&mut field.option, &mut draft.taken));
        notes.extend(repair::documented_default(&field.option, &level.docs[name]));
        for note in notes {
            draft.body += &self.finding(&place, &note);
        }

        let is_top_level = level.place.is_empty();
        draft.body += &self.option_doc(&field.option, &level.docs[name], is_top_level, &place);
        let innermost = self.innermost_type(&mut field, level, &mut draft.types);
        let rust_type = wrapped_type(innermost, &field.option);
        draft.body += &field.attributes(rename);
        draft.body += &format!("{}: {rust_type},\n", field.path);
        draft.fields.push(field);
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
        if let Some(spec) = &option.suboptions {
            let struct_name = self.types.claim(name, "Options");
            let inner = Level {
                spec,
                raw: &level.raw[name]["options"],
                docs: &docs["suboptions"],
                place: format!("{}{name}.", level.place),
                adds_file_options: false,
            };
            *types += &self.options_struct(&format!("struct {struct_name}"), "", &inner);
            struct_name
        } else if option.choices.is_empty() {
            self.plain_type(option.kinds[option.kinds.len() - 1]).into()
        } else {
            let enum_name = self.types.claim(name, "Choice");
            *types += &self.choices_enum(&enum_name, field, &docs["choices"]);
            enum_name
        }
    }

    fn choices_enum(&mut self, name: &str, field: &mut Field, docs: &Value) -> String {
        let mut idents = Idents::default();
        let mut body = String::new();
        for (choice, _) in &field.option.choices {
            let text = python::to_text(choice);
            let (ident, is_default_spelling) = idents.variant(&text);
            body += &self.doc_comment(&docs[text.as_str()], None, &field.option.name);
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
