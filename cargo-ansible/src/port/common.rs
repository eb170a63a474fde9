//! Python's common options for files and for URLs, which the library has a type for.

use ansible_module_core::__private::tool::{Kind, OptionSpec, Spec};
use ansible_module_core::files::FileOptions;
use ansible_module_core::{ModuleArgs, Value};

use super::field::Field;
use super::writer::Writer;

/// The options of `UrlOptions` that Python's `url_argument_spec()` lacks.
const ADDED_URL_OPTIONS: [&str; 2] = ["ca_path", "timeout"];

pub fn file_members() -> Vec<OptionSpec> {
    Spec::from(FileOptions::DECL).options
}

/// Whether a module has the common file options, though it may declare some in its own way.
pub fn has_file_options(spec: &Spec) -> bool {
    let members = file_members();
    members
        .iter()
        .all(|member| spec.option(&member.name).is_some())
}

/// The names of the options that would behave differently if `FileOptions` declared them.
pub fn redefined_file_options(spec: &Spec) -> Vec<String> {
    let mut redefined = Vec::new();
    for member in file_members() {
        let is_redefined = |option: &OptionSpec| {
            let shares_a_name = option
                .names()
                .any(|name| member.names().any(|own| own == name));
            shares_a_name && !behaves_like(option, &member)
        };
        if spec.options.iter().any(is_redefined) {
            redefined.push(member.name);
        }
    }
    redefined
}

pub fn has_url_options(spec: &Spec) -> bool {
    url_members().iter().all(|member| {
        spec.option(&member.name).is_some() || ADDED_URL_OPTIONS.contains(&member.name.as_str())
    })
}

/// Spelt out, since `UrlOptions::DECL` would compile an HTTP client and TLS into this tool.
fn url_members() -> Vec<OptionSpec> {
    let option = |name: &str, kind, default: Option<Value>| OptionSpec {
        name: name.into(),
        kinds: vec![kind],
        default,
        no_log: Some(name == "url_password"),
        ..OptionSpec::default()
    };
    vec![
        option("validate_certs", Kind::Bool, Some(true.into())),
        option("ca_path", Kind::Path, None),
        option("client_cert", Kind::Path, None),
        option("client_key", Kind::Path, None),
        option("url_username", Kind::Str, None),
        option("url_password", Kind::Str, None),
        option("force_basic_auth", Kind::Bool, Some(false.into())),
        option("use_proxy", Kind::Bool, Some(true.into())),
        option("timeout", Kind::Int, Some(30.into())),
        option("http_agent", Kind::Str, Some("ansible-httpget".into())),
    ]
}

fn has_type_of(option: &OptionSpec, member: &OptionSpec) -> bool {
    option.kinds == member.kinds
        && option.choices.is_empty()
        && option.is_secret() == member.is_secret()
}

fn behaves_like(option: &OptionSpec, member: &OptionSpec) -> bool {
    has_type_of(option, member)
        && option.names().eq(member.names())
        && option.default == member.default
        && option.env == member.env
        && !option.required
        && option.removal.is_none()
        && option.deprecated_aliases.is_empty()
        && option.context.is_none()
}

impl Writer<'_> {
    /// A method that gathers a module's own URL options into `UrlOptions`.
    ///
    /// Flattening that type would add options, and reject tasks that the original accepts.
    pub fn url_options_method(&mut self, struct_name: &str, fields: &[Field]) -> String {
        let rust_type = self.import("http::UrlOptions");
        let mut statements = String::new();
        for member in url_members() {
            let name = &member.name;
            let Some(field) = fields.iter().find(|field| field.has_name(name)) else {
                continue;
            };
            if !has_type_of(&field.option, &member) {
                let note = format!("`{name}` is of another type than in `UrlOptions`; set it here");
                statements += &self.finding(&field.option.name, &note);
                continue;
            }
            statements += &setter_call(field, &member);
        }
        format!(
            "impl {struct_name} {{\n\
             /// The options that the HTTP client takes.\n\
             fn url_options(&self) -> Result<{rust_type}> {{\n\
             let mut options = {rust_type}::default();\n\
             {statements}Ok(options)\n}}\n}}\n\n"
        )
    }
}

fn setter_call(field: &Field, member: &OptionSpec) -> String {
    let name = &member.name;
    let kind = member.kinds[0];
    let value = match kind {
        Kind::Bool | Kind::Int => format!("self.{}", field.path),
        _ => format!("self.{}.clone()", field.path),
    };
    let call = |argument: &str| match kind {
        Kind::Int => format!(
            "options = options.{name}(u32::try_from({argument}).context(\"{name} is out of range\")?);\n"
        ),
        _ => format!("options = options.{name}({argument});\n"),
    };

    let field_is_optional = !field.option.required && field.option.default.is_none();
    let setter_takes_option = member.default.is_none();
    match (field_is_optional, setter_takes_option) {
        (true, false) => format!("if let Some({name}) = {value} {{\n{}}}\n", call(name)),
        (false, true) => call(&format!("Some({value})")),
        _ => call(&value),
    }
}
