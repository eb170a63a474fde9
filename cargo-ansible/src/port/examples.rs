//! `EXAMPLES`, under the module's new name, with those that would stop a build commented out.

use ansible_module_core::__private::tool::{Rules, validate};

use super::Writer;
use crate::describe::tasks::Tasks;

impl Writer<'_> {
    /// The constant that holds them, if there are any. `originals` are the names that they may call the module by.
    pub fn examples(
        &mut self,
        text: &str,
        originals: [&str; 2],
        collection: &str,
        name: &str,
    ) -> Option<String> {
        let rename = |line: String, original| renamed(&line, original, collection, name);
        let lines = text
            .trim_matches('\n')
            .lines()
            .map(|line| originals.into_iter().fold(line.trim_end().into(), rename));
        let mut items = vec![String::new()];
        for line in lines {
            items.extend(line.starts_with("- ").then(String::new));
            *items.last_mut()? += &format!("{line}\n");
        }
        let find = |text: &str| Tasks::find(text, collection, name, &|other| other == name);
        let mut notes = String::new();
        for item in &mut items {
            let Tasks {
                tasks,
                mut problems,
            } = find(item);
            let arguments = tasks.iter().filter_map(|task| task.args.clone());
            problems.extend(arguments.filter_map(|arguments| {
                validate(
                    self.root,
                    arguments,
                    Rules {
                        name,
                        ..Rules::EXAMPLE
                    },
                )
                .error
            }));
            // An alias may refer to an anchor in an earlier item, which only the whole text shows.
            if let Some(problem) = problems
                .first()
                .filter(|problem| !problem.contains("unknown anchor"))
            {
                notes += &self.finding(
                    "examples",
                    &format!("an example is commented out: {problem}"),
                );
                *item = commented(item);
            }
        }
        let mut text = items.concat();
        let whole = find(&text);
        if text
            .lines()
            .any(|line| !line.is_empty() && !line.starts_with('#'))
            && (whole.tasks.is_empty() || !whole.problems.is_empty())
        {
            notes += &self.finding(
                "examples",
                "the examples are commented out, as they are no valid tasks for this module",
            );
            text = commented(&text);
        }
        let hashes = (1..)
            .map(|count| "#".repeat(count))
            .find(|hashes| !text.contains(&format!("\"{hashes}")))?;
        let is_plain = text.chars().all(|character| {
            character == '\n'
                || ansible_module_core::__private::tool::python::is_printable(character)
        });
        let literal = if is_plain {
            format!("r{hashes}\"\n{text}\"{hashes}")
        } else {
            format!("{text:?}")
        };
        (!text.trim().is_empty()).then(|| format!("\n{notes}const EXAMPLES: &str = {literal};\n"))
    }
}

/// Renames the module where a line has it as a key.
fn renamed(line: &str, original: &str, collection: &str, new: &str) -> String {
    let key = line.trim_start_matches([' ', '-']);
    let short = original.rsplit('.').next().unwrap_or(original);
    let is_module = |name: &str| match name.matches('.').count() {
        2 => name == original || (original == short && name.ends_with(&format!(".{short}"))),
        // An unchanged short name still works, and may also be an option's.
        _ => name == short && short != new,
    };
    match key.split_once(':').filter(|(name, _)| is_module(name)) {
        Some((_, rest)) => format!(
            "{}{collection}.{new}:{rest}",
            &line[..line.len() - key.len()]
        ),
        None => line.into(),
    }
}

fn commented(text: &str) -> String {
    text.lines()
        .map(|line| {
            if line.is_empty() {
                "\n".into()
            } else {
                format!("# {line}\n")
            }
        })
        .collect()
}
