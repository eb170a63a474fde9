//! Rust source from a Python module's spec and documentation.

mod attributes;
pub mod capture;
mod common;
mod constraints;
mod differences;
mod examples;
mod field;
mod header;
mod keys;
mod lifecycle;
pub mod main_file;
mod markdown;
mod names;
mod options;
mod original;
mod prose;
mod repair;
mod returns;
mod see_also;
mod surroundings;
mod syntax;
pub mod twin;
mod writer;

use ansible_module_core::__private::tool::spec_from_python;
use ansible_module_core::command::Command;
use ansible_module_core::{Error, ErrorContext, Result, Value};

use crate::project::Project;
use attributes::Modes;
use options::{Level, ModuleStruct};
use original::Original;
use returns::Output;

pub struct Ported {
    /// The module's name in Ansible.
    pub name: String,
    /// The name of its Rust module and file.
    pub file_stem: String,
    pub struct_name: String,
    pub source: String,
    /// The features of `ansible-module-core` that the source needs.
    pub features: Vec<&'static str>,
    /// What differs from the original. The source has each as a comment too.
    pub findings: Vec<String>,
    /// Whether it has documentation from another collection, whose licence that keeps.
    pub has_foreign_text: bool,
}

/// `captured` has `module` and `spec`, and perhaps the rest of what `capture.py` prints.
pub fn port(project: &Project, captured: &Value) -> Result<Ported> {
    let original = Original::new(project, captured)?;
    let name = &original.new_name;
    let doc = &captured["doc"];

    let mut raw = captured["spec"].clone();
    let mut notes = repair::remove_inexpressible(&mut raw, &doc["options"]);
    let mut spec = spec_from_python(&raw)?;
    keys::attach(&mut spec, &doc["options"])?;
    notes.extend(original.notes());

    let mut writer = original.writer(&spec);
    let struct_name = writer.types.claim(std::slice::from_ref(name), "Module");
    let output_name = writer.types.claim(&["Output".into()], "Fields");
    let supports_check_mode = raw["supports_check_mode"] == Value::Bool(true);
    let modes = Modes::new(name, supports_check_mode, &doc["attributes"]);
    let header = writer.header(&original, &modes, &notes);
    let level = Level {
        spec: &spec,
        raw: &raw["argument_spec"],
        docs: &doc["options"],
        path: Vec::new(),
    };
    let options = writer.module_struct(&struct_name, &header.attributes, &level);
    let output = writer.output(name, output_name, &captured["returns"]);

    let source = format!(
        "{origin}\n{imports}\n{comments}{options}{output}{implementation}{examples}",
        origin = original.credit(),
        imports = writer.use_statements(),
        comments = header.comments,
        implementation = module_impl(&struct_name, &options, &output, original.is_twin()),
        options = options.source,
        output = output.source,
        examples = header.examples.unwrap_or_default(),
    );
    Ok(Ported {
        name: name.clone(),
        file_stem: names::file_stem(name),
        struct_name,
        source: format(project, &source)?,
        features: writer.features(),
        findings: writer.findings,
        has_foreign_text: original.has_foreign_text(),
    })
}

fn module_impl(
    struct_name: &str,
    options: &ModuleStruct,
    output: &Output,
    is_twin: bool,
) -> String {
    let error = if is_twin { "hand_back" } else { "msg" };
    let output_type = output.struct_name.as_deref().unwrap_or("()");
    let preamble = if options.gathers_url_options {
        "let _url_options = self.url_options()?;"
    } else {
        ""
    };
    format!(
        r#"impl Module for {struct_name} {{
    type Output = {output_type};

    fn run(self, _ctx: &mut Context) -> Result<{output_type}> {{
        {preamble}Err(Error::{error}("not ported yet"))
    }}
}}
"#
    )
}

/// Runs rustfmt with the crate's own settings.
pub fn format(project: &Project, source: &str) -> Result<String> {
    let rustfmt = Command::new("rustfmt")
        .args(["--edition", project.package.edition.as_str()])
        .current_dir(&project.folder)
        .stdin(source);
    let reason = |error: Error| match error.field("stderr") {
        Some(stderr) => stderr.to_string(),
        None => error.to_string(),
    };
    let output = rustfmt.query().map_err(reason).context(
        "cannot format the source; if rustfmt is missing, run `rustup component add rustfmt`",
    )?;
    Ok(output.stdout().into())
}
