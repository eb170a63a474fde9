//! `EXAMPLES`, under the module's new name, with those that would stop a build commented out.

use std::path::Path;

use ansible_module_core::__private::tool::{Rules, validate};

use super::syntax::multiline_literal;
use super::writer::Writer;
use crate::describe::tasks::Tasks;

/// A module's names, before and after the port.
pub struct Renaming<'a> {
    /// The names that the examples may call it by.
    pub originals: [&'a str; 2],
    pub collection: &'a str,
    pub name: &'a str,
    pub groups: Vec<String>,
    /// The folder of the collection's own `plugins`.
    pub root: &'a Path,
}

impl Writer<'_> {
    /// The constant that holds them, if there are any.
    pub fn examples(&mut self, text: &str, module: &Renaming<'_>) -> Option<String> {
        let mut notes = String::new();
        let mut kept = String::new();
        for item in module.renamed_items(text) {
            match self.first_problem(&item, module) {
                // An alias may refer to an anchor in an earlier item, which only the whole shows.
                Some(problem) if !problem.contains("unknown anchor") => {
                    let note = format!("an example is commented out: {problem}");
                    notes += &self.finding("examples", &note);
                    kept += &commented(&item);
                }
                _ => kept += &item,
            }
        }

        let whole = module.find_tasks(&kept);
        let has_content = kept
            .lines()
            .any(|line| !line.is_empty() && !line.starts_with('#'));
        if has_content && (whole.tasks.is_empty() || !whole.problems.is_empty()) {
            let note = "the examples are commented out, as they are no valid tasks for this module";
            notes += &self.finding("examples", note);
            kept = commented(&kept);
        }

        if kept.trim().is_empty() {
            return None;
        }
        let literal = multiline_literal(&kept);
        Some(format!("\n{notes}const EXAMPLES: &str = {literal};\n"))
    }

    fn first_problem(&self, item: &str, module: &Renaming<'_>) -> Option<String> {
        let Tasks {
            tasks,
            mut problems,
        } = module.find_tasks(item);
        for args in tasks.into_iter().filter_map(|task| task.args) {
            let rules = Rules {
                name: module.name,
                ..Rules::EXAMPLE
            };
            problems.extend(validate(self.root, args, rules).error);
        }
        problems.into_iter().next()
    }
}

impl Renaming<'_> {
    fn find_tasks(&self, text: &str) -> Tasks {
        let groups_of = |name: &str| {
            let is_in_python = self
                .root
                .join(format!("plugins/modules/{name}.py"))
                .exists();
            (name == self.name || is_in_python).then(|| self.groups.clone())
        };
        let mut found = Tasks::find(text, self.collection, self.name, &groups_of);
        found.tasks.retain(|task| task.module == self.name);
        found
    }

    /// The text with the new name, cut before each item of its top-level list.
    fn renamed_items(&self, text: &str) -> Vec<String> {
        let mut items = Vec::new();
        let mut item = String::new();
        for line in text.trim_matches('\n').lines() {
            let mut line = line.trim_end().to_owned();
            for original in self.originals {
                line = self.renamed_line(&line, original);
            }
            if line.starts_with("- ") {
                items.push(item);
                item = String::new();
            }
            item += &format!("{line}\n");
        }
        items.push(item);
        items
    }

    /// Renames the module where a line has it as a key.
    fn renamed_line(&self, line: &str, original: &str) -> String {
        let entry = line.trim_start_matches([' ', '-']);
        let indent = &line[..line.len() - entry.len()];
        match entry.split_once(':') {
            Some((key, rest)) if self.needs_renaming(key, original) => {
                format!("{indent}{}.{}:{rest}", self.collection, self.name)
            }
            _ => line.into(),
        }
    }

    fn needs_renaming(&self, key: &str, original: &str) -> bool {
        let short = original.rsplit('.').next().unwrap_or(original);
        let is_fully_qualified = key.matches('.').count() == 2;
        if is_fully_qualified {
            // A module from a file has only a short name, which then counts in any collection.
            key == original || (original == short && key.ends_with(&format!(".{short}")))
        } else {
            // An unchanged short name still works, and may also be an option's.
            key == short && short != self.name
        }
    }
}

fn commented(text: &str) -> String {
    let mut comment = String::new();
    for line in text.lines() {
        if !line.is_empty() {
            comment += "# ";
        }
        comment += &format!("{line}\n");
    }
    comment
}
