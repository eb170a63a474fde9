//! A struct for one level of options, with the enums and structs that its fields need.

use ansible_module_core::__private::tool::{Kind, OptionSpec, Removal, Spec, python};
use ansible_module_core::files::FileOptions;
use ansible_module_core::{ModuleArgs, Value};

use super::names::Idents;
use super::{Writer, prose, repair};

pub struct Level<'a> {
    pub spec: &'a Spec,
    /// The same options as Python wrote them, and as it documents them.
    pub raw: &'a Value,
    pub docs: &'a Value,
    /// The way here, such as `rules.`.
    pub place: String,
}

pub struct Field {
    pub option: OptionSpec,
    /// How a constraint names it.
    pub path: String,
    /// The Rust expression for each choice.
    variants: Vec<String>,
}

impl Field {
    pub fn expression(&self, value: &Value) -> String {
        match (
            self.option
                .choices
                .iter()
                .position(|(choice, _)| choice == value),
            value,
        ) {
            (Some(index), _) => self.variants[index].clone(),
            (_, Value::List(items)) => {
                format!(
                    "[{}]",
                    Vec::from_iter(items.iter().map(|item| self.expression(item))).join(", ")
                )
            }
            _ => literal(value),
        }
    }
}

/// A value as the derive's attributes take it.
pub fn literal(value: &Value) -> String {
    match value {
        Value::String(_) | Value::Bytes(_) => format!("{:?}", python::to_text(value)),
        Value::Float(number) if !number.is_finite() => format!("\"{number}\""),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(literal)).join(", ")),
        Value::Dict(dict) => format!(
            "{{{}}}",
            Vec::from_iter(
                dict.iter()
                    .map(|(key, item)| format!("{key:?}: {}", literal(item)))
            )
            .join(", ")
        ),
        other => other.to_string(),
    }
}

impl Writer<'_> {
    pub fn options_struct(
        &mut self,
        declaration: &str,
        attributes: &str,
        level: &Level<'_>,
        adds_file_options: bool,
    ) -> String {
        let common = Spec::from(FileOptions::DECL);
        let declares = |name: &String| {
            !level.raw[name.as_str()].is_null()
                || level
                    .spec
                    .option(name)
                    .is_some_and(|option| option.doc.is_empty())
        };
        let could_flatten = adds_file_options
            && !common
                .options
                .iter()
                .flat_map(OptionSpec::names)
                .any(declares);
        let flattens = could_flatten
            && common
                .options
                .iter()
                .all(|option| level.docs[option.name.as_str()].is_null());
        let (shared, own): (Vec<_>, Vec<_>) = level
            .spec
            .options
            .iter()
            .partition(|option| flattens && common.option(&option.name).is_some());

        let mut idents = Idents::default();
        let mut taken = Vec::from_iter(level.spec.options.iter().map(|option| option.name.clone()));
        let (mut body, mut types, mut fields) = (String::new(), String::new(), Vec::new());
        for option in own {
            let place = format!("{}{}", level.place, option.name);
            if option.name.is_empty() || option.name.starts_with("_ansible_") {
                body += &self.finding(
                    &place,
                    &format!(
                        "Ansible reserves the name `{}`, so the option is left out",
                        option.name
                    ),
                );
                continue;
            }
            let (path, rename) = idents.field(&option.name);
            let mut field = Field {
                option: option.clone(),
                path,
                variants: Vec::new(),
            };
            let notes = prose::texts(&level.raw[option.name.as_str()][repair::NOTES])
                .into_iter()
                .chain(repair::repair(&mut field.option, &mut taken));
            body.extend(notes.map(|note| self.finding(&place, &note)));
            let documented =
                repair::documented_default(&field.option, &level.docs[option.name.as_str()]);
            body.extend(documented.map(|note| self.finding(&place, &note)));
            body += &self.option_doc(&field.option, level, &place);
            let rust_type = self.field_type(&mut field, level, &mut types);
            body += &format!(
                "{}{}: {rust_type},\n",
                arg_attributes(&field, rename),
                field.path
            );
            fields.push(field);
        }
        if could_flatten && !flattens {
            let advice = "the common file options keep their own text; `#[arg(flatten)] file: FileOptions` in their place would apply them";
            body += &self.finding("", advice);
        }
        if flattens {
            let (ident, _) = idents.field("file_options");
            self.imports.insert("files::FileOptions");
            body += &format!("#[arg(flatten)]\n{ident}: FileOptions,\n");
            let field = |option: &OptionSpec| Field {
                option: option.clone(),
                path: format!("{ident}.{}", option.name),
                variants: Vec::new(),
            };
            fields.extend(shared.into_iter().map(field));
        }
        let constraints = self.constraints(level, &fields);
        format!(
            "#[derive(ModuleArgs)]\n{attributes}{constraints}{declaration} {{\n{body}}}\n\n{types}"
        )
    }

    fn field_type(&mut self, field: &mut Field, level: &Level<'_>, types: &mut String) -> String {
        let option = &field.option;
        let (name, docs) = (option.name.as_str(), &level.docs[option.name.as_str()]);
        let innermost = if let Some(spec) = &option.suboptions {
            let struct_name = self.types.claim(name, "Options");
            let inner = Level {
                spec,
                raw: &level.raw[name]["options"],
                docs: &docs["suboptions"],
                place: format!("{}{name}.", level.place),
            };
            *types += &self.options_struct(&format!("struct {struct_name}"), "", &inner, false);
            struct_name
        } else if option.choices.is_empty() {
            self.plain_type(option.kinds[option.kinds.len() - 1]).into()
        } else {
            let enum_name = self.types.claim(name, "Choice");
            *types += &self.choices_enum(&enum_name, field, &docs["choices"]);
            enum_name
        };
        let option = &field.option;
        let is_optional = !option.required && option.default.is_none() && !option.apply_defaults;
        let wrappers = [
            ("Vec", option.kinds.len() > 1),
            ("Secret", option.is_secret()),
            ("Option", is_optional),
        ];
        wrappers
            .into_iter()
            .filter(|(_, wraps)| *wraps)
            .fold(innermost, |inner, (wrapper, _)| {
                format!("{wrapper}<{inner}>")
            })
    }

    pub fn plain_type(&mut self, kind: Kind) -> &'static str {
        let import = match kind {
            Kind::Str => return "String",
            Kind::Bool => return "bool",
            Kind::Int => return "i64",
            Kind::Float => return "f64",
            Kind::List => return "Vec<Value>",
            Kind::Dict => return "Dict",
            Kind::Raw => return "Value",
            Kind::Path => "std::path::PathBuf",
            Kind::Json => "JsonText",
            Kind::JsonArg => "JsonArg",
            Kind::Bytes => "ByteSize",
            Kind::Bits => "BitSize",
        };
        self.imports.insert(import);
        import.trim_start_matches("std::path::")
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

fn arg_attributes(field: &Field, rename: Option<String>) -> String {
    let option = &field.option;
    let alias = |alias: &String| match option
        .deprecated_aliases
        .iter()
        .find(|(deprecated, _)| deprecated == alias)
    {
        Some((_, removal)) => format!("deprecated_alias({alias:?}, {})", removal_settings(removal)),
        None => format!("alias = {alias:?}"),
    };
    let settings = (rename.into_iter())
        .chain(
            option
                .default
                .iter()
                .map(|value| format!("default = {}", field.expression(value))),
        )
        .chain(option.apply_defaults.then(|| "apply_defaults".into()))
        .chain(option.aliases.iter().map(alias))
        .chain(option.env.iter().map(|name| format!("env = {name:?}")))
        .chain((option.no_log == Some(false)).then(|| "no_log = false".into()))
        .chain(
            option
                .removal
                .iter()
                .map(|removal| format!("deprecated({})", removal_settings(removal))),
        )
        .chain(
            option
                .context
                .iter()
                .map(|context| format!("context = {}", literal(context))),
        );
    attribute("arg", settings)
}

/// Spread over several attributes where one would be too long.
pub fn attribute(name: &str, settings: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for setting in settings {
        match lines
            .last_mut()
            .filter(|line| line.len() + setting.len() < 68)
        {
            Some(line) => *line += &format!(", {setting}"),
            None => lines.push(setting),
        }
    }
    lines
        .iter()
        .map(|line| format!("#[{name}({line})]\n"))
        .collect()
}

fn removal_settings(removal: &Removal) -> String {
    let settings = [
        ("version", &removal.version),
        ("date", &removal.date),
        ("collection", &removal.collection),
    ];
    Vec::from_iter(
        settings
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {:?}", value.as_ref()?))),
    )
    .join(", ")
}
