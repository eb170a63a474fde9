//! Rust source from a Python module's spec and documentation.

pub mod capture;
mod constraints;
mod examples;
mod field;
pub mod main_file;
mod markdown;
mod names;
mod options;
mod prose;
mod repair;
mod returns;
mod syntax;
mod writer;

use ansible_module_core::__private::tool::spec_from_python;
use ansible_module_core::command::Command;
use ansible_module_core::{Error, ErrorContext, Result, Value};

use crate::project::Project;
use examples::Renaming;
use options::Level;
use writer::Writer;

pub struct Ported {
    /// The module's name in Ansible.
    pub name: String,
    /// The name of its Rust module and file.
    pub file_stem: String,
    pub struct_name: String,
    pub source: String,
    /// What differs from the original. The source has each as a comment too.
    pub findings: Vec<String>,
}

/// `captured` has `module` and `spec`, and perhaps `doc`, `examples` and `returns`.
pub fn port(project: &Project, captured: &Value) -> Result<Ported> {
    let original = captured["module"]
        .as_str()
        .context("`module` must be the module's name")?;
    let short = original.rsplit('.').next().unwrap_or(original);
    let name = names::module_name(short);
    let doc = &captured["doc"];

    let mut raw = captured["spec"].clone();
    let mut notes = repair::remove_inexpressible(&mut raw, &doc["options"]);
    let spec = spec_from_python(&raw)?;
    if name != short {
        notes.push(format!(
            "`{short}` is no valid name in a collection, so it is now `{name}`"
        ));
    }
    if let Some(error) = captured["doc_error"].as_str() {
        notes.push(format!("the documentation could not be read: {error}"));
    }

    let mut writer = Writer::new(&spec);
    let struct_name = writer.types.claim(&name, "Module");
    let output_name = writer.types.claim("Output", "Fields");
    let mut header = String::new();
    for note in notes {
        header += &writer.finding("", &note);
    }
    header += &writer.module_doc(original, doc);

    let documented_name = match doc["module"].as_str() {
        Some(documented) if documented != short => documented,
        _ => original,
    };
    let renaming = Renaming {
        originals: [original, documented_name],
        collection: &project.collection(),
        name: &name,
    };
    let examples = writer.examples(captured["examples"].as_str().unwrap_or_default(), &renaming);

    let attributes = module_attributes(&name, &raw, doc, examples.is_some());
    let level = Level {
        spec: &spec,
        raw: &raw["argument_spec"],
        docs: &doc["options"],
        place: String::new(),
        adds_file_options: raw["add_file_common_args"] == Value::Bool(true),
    };
    let options = writer.options_struct(&format!("pub struct {struct_name}"), &attributes, &level);
    let output = writer.output_struct(&output_name, &captured["returns"], false);
    let output_type = if output.contains("struct ") {
        &output_name
    } else {
        "()"
    };

    let source = format!(
        "// Ported from {origin}. Text that was carried over keeps the original's licence.\n\n\
         {imports}\n{header}{options}{output}{implementation}{examples}",
        origin = original.escape_debug(),
        imports = writer.use_statements(),
        implementation = module_impl(&struct_name, output_type),
        examples = examples.unwrap_or_default(),
    );
    Ok(Ported {
        file_stem: names::file_stem(&name),
        name,
        struct_name,
        source: format(project, &source)?,
        findings: writer.findings,
    })
}

fn module_attributes(name: &str, spec: &Value, doc: &Value, has_examples: bool) -> String {
    let mut settings = vec![format!("name = {name:?}")];
    if spec["supports_check_mode"] == Value::Bool(true) {
        settings.push("check_mode".into());
    }
    if has_examples {
        settings.push("examples = EXAMPLES".into());
    }
    let mut attributes = format!("#[module({})]\n", settings.join(", "));
    for author in prose::texts(&doc["author"]) {
        attributes += &format!("#[module(author = {author:?})]\n");
    }
    attributes
}

fn module_impl(struct_name: &str, output_type: &str) -> String {
    format!(
        r#"impl Module for {struct_name} {{
    type Output = {output_type};

    fn run(self, _ctx: &mut Context) -> Result<{output_type}> {{
        Err(Error::msg("not ported yet"))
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
