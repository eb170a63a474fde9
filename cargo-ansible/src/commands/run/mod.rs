//! `cargo ansible run`: runs a module once on this machine, without Ansible.

mod display;

use std::path::Path;
use std::process::ExitCode;

use ansible_module_core::__private::tool::PluginKind;
use ansible_module_core::command::Command;
use ansible_module_core::{Dict, Error, ErrorContext, Result, Value};

use crate::cargo::{self, Machine};
use crate::cli::{EXIT_TASK_FAILED, Run};
use crate::describe::Description;
use crate::project::Project;
use crate::{terminal, yaml};

pub fn run(options: &Run) -> Result<ExitCode> {
    let arguments = arguments(options)?;
    let project = Project::load(options.manifest.manifest_path.as_deref())?;
    let executable = cargo::for_this_machine(&project, &Machine::new(&project)?)?;
    let description = Description::of(&executable)?;
    let module = description.find(&options.module, Some(PluginKind::Module))?;
    if has_template(&module.controller_files) {
        terminal::warning("without Ansible, a template is passed as it is, unrendered");
    }

    let output = Command::new(executable)
        .args(["--module", &module.name, "-"])
        .stdin(arguments.to_string())
        .allow_exit_codes([1])
        .query()?;
    let result: Value = output
        .stdout()
        .parse()
        .context("the module gave no result")?;
    if options.json {
        terminal::print(&format!("{result}\n"))?;
    } else {
        display::show(&module.name, &result, options.check)?;
    }

    if result["failed"] == Value::Bool(true) {
        Ok(ExitCode::from(EXIT_TASK_FAILED))
    } else {
        Ok(ExitCode::SUCCESS)
    }
}

fn has_template(controller_files: &Value) -> bool {
    let options = controller_files.as_list().unwrap_or_default();
    options.iter().any(|option| {
        option["content"].as_str() == Some("template") || has_template(&option["options"])
    })
}

fn arguments(options: &Run) -> Result<Dict> {
    let mut arguments = Dict::new().with("_ansible_inject_invocation", false);
    for word in &options.arguments {
        arguments.extend(read_word(word)?);
    }
    if options.check {
        arguments.insert("_ansible_check_mode", true);
    }
    if options.diff {
        arguments.insert("_ansible_diff", true);
    }
    if options.verbose > 0 {
        // A module gives debug lines and tracebacks from Ansible's `-vvv` on.
        arguments.insert("_ansible_verbosity", options.verbose.max(3));
    }
    Ok(arguments)
}

/// The options in one word of the command line.
fn read_word(word: &str) -> Result<Dict> {
    if word.starts_with('{') {
        read_options(word).context("cannot read the options in braces")
    } else if let Some(path) = word.strip_prefix('@') {
        read_file(Path::new(path))
    } else if let Some((key, value)) = word.split_once('=') {
        Ok(Dict::new().with(key, value))
    } else {
        read_file(Path::new(word))
    }
}

fn read_file(path: &Path) -> Result<Dict> {
    if !path.exists() {
        return Err(Error::msg(format!(
            "`{}` is neither key=value nor a file",
            path.display()
        )));
    }
    read_options(&yaml::read_text(path)?).with_context(|| format!("cannot read {}", path.display()))
}

fn read_options(text: &str) -> Result<Dict> {
    let mut documents = match text.parse::<Value>() {
        Ok(json) => vec![json],
        Err(_) => yaml::documents(text)?,
    };
    documents.retain(|document| !document.is_null());
    match &documents[..] {
        [options] if options.to_string().contains(yaml::VAULTED) => {
            Err(Error::msg("only Ansible can decrypt a !vault value"))
        }
        [Value::Dict(options)] => Ok(options.clone()),
        _ => Err(Error::msg(
            "expected one mapping of options, such as `name: value`, with no task around it",
        )),
    }
}
