//! Rust source from a Python module's spec and documentation.

pub mod capture;
mod constraints;
mod examples;
pub mod main_file;
mod names;
mod options;
mod prose;
mod repair;
mod returns;

use ansible_module_core::__private::tool::Spec;
use ansible_module_core::command::Command;
use ansible_module_core::{ErrorContext, Result, Value};

use crate::project::Project;
use names::TypeNames;

pub struct Ported {
    /// The module's name, and that of its Rust module and file.
    pub name: String,
    pub file_stem: String,
    pub struct_name: String,
    pub source: String,
    /// What differs from the original. The source has each as a comment too.
    pub findings: Vec<String>,
}

/// The file that is being written.
struct Writer<'a> {
    root: &'a Spec,
    types: TypeNames,
    imports: std::collections::BTreeSet<&'static str>,
    findings: Vec<String>,
}

impl Writer<'_> {
    /// Reports a difference, and gives the comment that marks its place.
    fn finding(&mut self, place: &str, text: &str) -> String {
        self.findings.push(if place.is_empty() {
            text.into()
        } else {
            format!("{place}: {text}")
        });
        prose::wrap("// PORT: ", "// ", text)
    }
}

/// `captured` has `module` and `spec`, and perhaps `doc`, `examples` and `returns`.
pub fn port(project: &Project, captured: &Value) -> Result<Ported> {
    let original = captured["module"]
        .as_str()
        .context("`module` must be the module's name")?;
    let short = original.rsplit('.').next().unwrap_or(original);
    let name = names::module_name(short);
    let mut raw = captured["spec"].clone();
    let dropped = repair::remove_inexpressible(&mut raw, &captured["doc"]["options"]);
    let spec = ansible_module_core::__private::tool::spec_from_python(&raw)?;
    let mut writer = Writer {
        root: &spec,
        types: TypeNames::default(),
        imports: Default::default(),
        findings: Vec::new(),
    };
    let struct_name = writer.types.claim(&name, "Module");
    let output_name = writer.types.claim("Output", "Fields");

    let doc = &captured["doc"];
    let mut header = String::from_iter(dropped.iter().map(|text| writer.finding("", text)));
    if name != short {
        header += &writer.finding(
            "",
            &format!("`{short}` is no valid name in a collection, so it is now `{name}`"),
        );
    }
    if let Some(error) = captured["doc_error"].as_str() {
        header += &writer.finding("", &format!("the documentation could not be read: {error}"));
    }
    header += &writer.module_doc(original, doc);
    let examples = writer.examples(
        captured["examples"].as_str().unwrap_or_default(),
        [
            original,
            doc["module"]
                .as_str()
                .filter(|documented| *documented != short)
                .unwrap_or(original),
        ],
        &project.collection(),
        &name,
    );
    let mut settings = vec![format!("name = {name:?}")];
    settings.extend((raw["supports_check_mode"] == true.into()).then(|| "check_mode".into()));
    settings.extend(examples.is_some().then(|| "examples = EXAMPLES".into()));
    let mut attributes = format!("#[module({})]\n", settings.join(", "));
    attributes.extend(
        prose::texts(&doc["author"])
            .iter()
            .map(|author| format!("#[module(author = {author:?})]\n")),
    );

    let level = options::Level {
        spec: &spec,
        raw: &raw["argument_spec"],
        docs: &doc["options"],
        place: String::new(),
    };
    let arguments = writer.options_struct(
        &format!("pub struct {struct_name}"),
        &attributes,
        &level,
        raw["add_file_common_args"] == true.into(),
    );
    let output = writer.output_struct(&output_name, &captured["returns"], false);
    let output_name = if output.contains("struct ") {
        &output_name
    } else {
        "()"
    };
    let imports = String::from_iter(
        writer
            .imports
            .iter()
            .filter(|path| path.starts_with("std"))
            .map(|path| format!("use {path};\n\n")),
    );
    let own_imports = String::from_iter(
        writer
            .imports
            .iter()
            .filter(|path| !path.starts_with("std"))
            .map(|path| format!("use ansible_module_core::{path};\n")),
    );
    let source = format!(
        "// Ported from {}. Text that was carried over keeps the original's licence.\n\n\
         {imports}{own_imports}use ansible_module_core::prelude::*;\n\n{header}{arguments}{output}\
         impl Module for {struct_name} {{\n    type Output = {output_name};\n\n\
         fn run(self, _ctx: &mut Context) -> Result<{output_name}> {{\n    Err(Error::msg(\"not ported yet\"))\n}}\n}}\n{}",
        original.escape_debug(),
        examples.unwrap_or_default(),
    );
    Ok(Ported {
        file_stem: names::file_stem(&name),
        name,
        struct_name,
        source: format(project, &source)?,
        findings: writer.findings,
    })
}

pub fn format(project: &Project, source: &str) -> Result<String> {
    let rustfmt = Command::new("rustfmt")
        .args(["--edition", project.package.edition.as_str()])
        .current_dir(&project.folder);
    let formatted = rustfmt.stdin(source).query().map_err(|error| {
        error
            .field("stderr")
            .map_or(error.to_string(), ToString::to_string)
    });
    Ok(formatted
        .context(
            "cannot format the source; if rustfmt is missing, run `rustup component add rustfmt`",
        )?
        .stdout()
        .into())
}
