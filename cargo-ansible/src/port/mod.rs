//! Rust source from a Python module's spec and documentation.

mod attributes;
pub mod capture;
mod common;
mod constraints;
mod differences;
mod examples;
mod field;
mod keys;
mod lifecycle;
pub mod main_file;
mod markdown;
mod names;
mod options;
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
use examples::Renaming;
use options::{Level, ModuleStruct};
use returns::Output;
use writer::Writer;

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
    let original = captured["module"]
        .as_str()
        .context("`module` must be the module's name")?;
    let short = original.rsplit('.').next().unwrap_or(original);
    let name = names::module_name(short);
    let doc = &captured["doc"];

    let mut raw = captured["spec"].clone();
    let mut notes = repair::remove_inexpressible(&mut raw, &doc["options"]);
    let mut spec = spec_from_python(&raw)?;
    keys::attach(&mut spec, &doc["options"])?;
    notes.extend(notes_on_the_whole(captured, short, &name));
    let collection = project.collection();
    let is_same_collection = captured["collection"].as_str() == Some(&collection);
    let is_twin = is_same_collection && project.existing.is_some();
    notes.extend(surroundings::notes(captured, is_same_collection, is_twin));

    let mut writer = Writer::new(&spec, !doc.is_null());
    // Within its collection, the port takes the original's place, with its history and its fragments.
    let mut own_doc = doc;
    if is_same_collection {
        writer.keeps_versions_of = Some(&collection);
        if !captured["own_doc"]["extends_documentation_fragment"].is_null() {
            own_doc = &captured["own_doc"];
            writer.own_options = Some(&own_doc["options"]);
        }
    }
    let struct_name = writer.types.claim(std::slice::from_ref(&name), "Module");
    let output_name = writer.types.claim(&["Output".into()], "Fields");
    let supports_check_mode = raw["supports_check_mode"] == Value::Bool(true);
    let modes = Modes::new(&name, supports_check_mode, &doc["attributes"]);
    let mut header = String::new();
    for note in notes {
        header += &writer.finding("", &note);
    }
    header += &writer.versions_added(captured);
    header += &writer.attribute_findings(&modes, doc);
    let mode_settings = writer.mode_settings(&modes, &mut header);
    header += &writer.module_doc(original, own_doc);

    let documented_name = match doc["module"].as_str() {
        Some(documented) if documented != short => documented,
        _ => original,
    };
    let renaming = Renaming {
        originals: [original, documented_name],
        collection: &collection,
        name: &name,
        groups: surroundings::groups(captured, is_same_collection),
        root: project.root(),
    };
    let examples = writer.examples(captured["examples"].as_str().unwrap_or_default(), &renaming);

    let mut attributes = module_attributes(&name, mode_settings, doc, examples.is_some());
    attributes += &syntax::attribute("module", writer.version_added(doc).into_iter().collect());
    attributes += &surroundings::attributes(&renaming.groups, own_doc);
    attributes += &writer.deprecation(&doc["deprecated"]);
    attributes += &writer.former_names(&captured["redirects"], is_same_collection);
    let level = Level {
        spec: &spec,
        raw: &raw["argument_spec"],
        docs: &doc["options"],
        path: Vec::new(),
    };
    let options = writer.module_struct(&struct_name, &attributes, &level);
    let output = writer.output(&name, output_name, &captured["returns"]);

    let has_foreign_text = !doc.is_null() && !is_same_collection;
    let source = format!(
        "{origin}\n{imports}\n{header}{options}{output}{implementation}{examples}",
        origin = origin_comment(captured, original, has_foreign_text),
        imports = writer.use_statements(),
        implementation = module_impl(&struct_name, &options, &output, is_twin),
        options = options.source,
        output = output.source,
        examples = examples.unwrap_or_default(),
    );
    Ok(Ported {
        file_stem: names::file_stem(&name),
        name,
        struct_name,
        source: format(project, &source)?,
        features: writer.features(),
        findings: writer.findings,
        has_foreign_text,
    })
}

fn notes_on_the_whole(captured: &Value, short: &str, name: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if name != short {
        notes.push(format!(
            "`{short}` is no valid name in a collection, so it is now `{name}`"
        ));
    }
    if let Some(error) = captured["doc_error"].as_str() {
        notes.push(format!("the documentation could not be read: {error}"));
    }
    notes
}

/// The original's copyright and licence, and its name.
fn origin_comment(captured: &Value, original: &str, has_foreign_text: bool) -> String {
    let mut comment = String::new();
    for line in captured["legal_header"].as_list().unwrap_or_default() {
        let text = line.as_str().unwrap_or_default();
        comment += &format!("// {}\n", text.replace(char::is_control, " "));
    }
    if !comment.is_empty() {
        comment += "\n";
    }
    comment += &format!("// Ported from {}.", original.escape_debug());
    if has_foreign_text {
        comment += " Text that was carried over keeps the original's licence.";
    }
    comment + "\n"
}

fn module_attributes(name: &str, modes: Vec<String>, doc: &Value, has_examples: bool) -> String {
    let mut settings = vec![format!("name = {name:?}")];
    settings.extend(modes);
    if has_examples {
        settings.push("examples = EXAMPLES".into());
    }
    let mut attributes = syntax::attribute("module", settings);
    for author in prose::texts(&doc["author"]) {
        attributes += &format!("#[module(author = {author:?})]\n");
    }
    attributes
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
