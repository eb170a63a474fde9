use std::path::Path;
use std::process::ExitCode;

use ansible_module_core::__private::tool::to_yaml;
use ansible_module_core::command::Command;
use ansible_module_core::{Dict, Error, ErrorContext, Result, Value};
use similar::TextDiff;

use crate::cli::{EXIT_TASK_FAILED, Run};
use crate::description::Description;
use crate::project::Project;
use crate::terminal::{self, AnsiColor, paint};
use crate::{compile, yaml};

pub fn run(options: &Run) -> Result<ExitCode> {
    let mut arguments = Dict::new().with("_ansible_inject_invocation", false);
    for word in &options.arguments {
        match word.split_once('=').filter(|_| !word.starts_with('@')) {
            _ if word.starts_with('{') => {
                arguments.extend(read_options(word).context("cannot read the options in braces")?)
            }
            Some((key, value)) => arguments.extend([(key, value)]),
            None => arguments.extend(read_file(word.strip_prefix('@').unwrap_or(word).as_ref())?),
        }
    }
    let flags = [
        ("_ansible_check_mode", options.check),
        ("_ansible_diff", options.diff),
    ];
    arguments.extend(flags.into_iter().filter(|(_, set)| *set));

    let executable = compile::debug(&Project::load(&options.manifest)?)?;
    let description = Description::of(&executable)?;
    let module = description.find(&options.module, Some("module"))?;
    if module
        .controller_files
        .to_string()
        .contains(r#""content": "template""#)
    {
        terminal::warning("without Ansible, a template is passed as it is, unrendered");
    }
    let command = Command::new(executable)
        .args(["--module", &module.name, "-"])
        .stdin(arguments.to_string());
    let result: Value = command
        .allow_exit_codes([1])
        .query()?
        .stdout()
        .parse()
        .context("the module gave no result")?;
    terminal::print(&if options.json {
        format!("{result}\n")
    } else {
        readable(&module.name, &result, options.check)
    })?;
    Ok(if result["failed"] == true.into() {
        ExitCode::from(EXIT_TASK_FAILED)
    } else {
        ExitCode::SUCCESS
    })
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
    let documents = text
        .parse()
        .map(|json| vec![json])
        .or_else(|_| yaml::documents(text))?;
    let documents = Vec::from_iter(documents.into_iter().filter(|document| !document.is_null()));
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

fn readable(name: &str, result: &Value, check_mode: bool) -> String {
    let mut fields = result.as_dict().cloned().unwrap_or_default();
    let mut take = |key| fields.remove(key).unwrap_or_default();
    let (color, verdict) =
        match ["failed", "skipped", "changed"].map(|flag| take(flag) == true.into()) {
            [true, _, true] => (AnsiColor::Red, "failed after a change"),
            [true, ..] => (AnsiColor::Red, "failed"),
            [_, true, _] => (AnsiColor::Cyan, "skipped"),
            [.., true] => (
                AnsiColor::Yellow,
                if check_mode {
                    "would change"
                } else {
                    "changed"
                },
            ),
            _ => (AnsiColor::Green, "ok"),
        };
    let (warnings, deprecations) = (take("warnings"), take("deprecations"));
    let notices = [&warnings, &deprecations]
        .into_iter()
        .filter_map(Value::as_list)
        .flatten();
    notices
        .filter_map(|notice| notice.as_str().or(notice["msg"].as_str()))
        .for_each(terminal::warning);
    let diffs = take("diff");
    let mut text = String::from_iter(
        diffs
            .as_list()
            .unwrap_or(std::slice::from_ref(&diffs))
            .iter()
            .map(unified_diff),
    );
    text += &format!("{} {name}\n", paint(color, format!("{verdict}:")));
    if let Some(message) = take("msg").as_str() {
        text += &format!("  {message}\n");
    }
    if !fields.is_empty() {
        text.extend(to_yaml(&fields).lines().map(|line| format!("  {line}\n")));
    }
    text
}

fn unified_diff(diff: &Value) -> String {
    if let Some(prepared) = diff["prepared"].as_str() {
        return prepared.into();
    }
    let [before, after] = ["before", "after"].map(|side| {
        diff[side]
            .as_dict()
            .map_or_else(|| diff[side].as_str().unwrap_or_default().into(), to_yaml)
    });
    let [old, new] = ["before", "after"].map(|side| {
        diff[&*format!("{side}_header")]
            .as_str()
            .map_or(side.into(), |header| format!("{side}: {header}"))
    });
    let colored = |line: &str| match line.chars().next() {
        Some('+') => paint(AnsiColor::Green, line) + "\n",
        Some('-') => paint(AnsiColor::Red, line) + "\n",
        _ => format!("{line}\n"),
    };
    TextDiff::from_lines(&before, &after)
        .unified_diff()
        .header(&old, &new)
        .to_string()
        .lines()
        .map(colored)
        .collect()
}
