//! Fitting the generated files to the collection's own formatters and checks.

use std::fs;

use ansible_module_core::Result;

use super::edits::Edit;
use crate::layout::NOTICE;
use crate::project::Existing;
use crate::tree::Tree;

/// Black, isort and Ruff leave such a file alone.
const NO_FORMATTERS: &str = "# fmt: off\n# isort: skip_file\n# ruff: noqa\n";
const NOX_FILE: &str = "antsibull-nox.toml";
const BOTMETA_FILE: &str = ".github/BOTMETA.yml";

/// Adds the collection's licence header to each file. `others` are files of the build that are not in the tree.
pub fn adapt(sources: &mut Tree, others: &[String], existing: &Existing) -> Result<()> {
    let header = &existing.legal_header;
    let mut without_comments = others.to_vec();
    for (path, file) in &mut sources.files {
        let text = String::from_utf8_lossy(&file.content);
        if path.ends_with(".json") {
            without_comments.push(path.clone());
            continue;
        }
        let for_formatters = if path.ends_with(".py") {
            NO_FORMATTERS
        } else {
            ""
        };
        let heading = format!("{NOTICE}{header}{for_formatters}");
        file.content = text.replacen(NOTICE, &heading, 1).into_bytes();
    }
    if !header.is_empty() {
        for path in without_comments {
            sources.add(format!("{path}.license"), header.as_str())?;
        }
    }
    Ok(())
}

/// Gives the header to each file that holds only our lines, as a new ignore file does.
pub fn add_licence_files(sources: &mut Tree, edits: &[Edit], existing: &Existing) -> Result<()> {
    let header = existing.legal_header.as_str();
    for edit in edits.iter().filter(|edit| edit.is_wholly_ours()) {
        let path = format!(
            "{}.license",
            edit.path.strip_prefix(&existing.root)?.display()
        );
        let found = fs::read_to_string(existing.root.join(&path));
        let is_authors = found.is_ok_and(|text| !text.lines().eq(header.lines()));
        if !header.is_empty() && !is_authors {
            sources.add(path, header)?;
        }
    }
    Ok(())
}

/// What the settings of the collection's checks lack. `package` is the folder of the launcher.
pub fn advice(sources: &Tree, package: &str, existing: &Existing) -> Vec<String> {
    let read = |path: &str| fs::read_to_string(existing.root.join(path)).ok();
    let mut advice = Vec::new();
    if let Some(text) = read(NOX_FILE)
        && text.contains("[sessions.extra_checks]")
        && !text.contains(package)
    {
        advice.push(format!(
            "the check `no-unwanted-files` allows only Python in plugins/; add this to {NOX_FILE}, under \
             [sessions.extra_checks]:\n  no_unwanted_files_skip_directories = [\"{package}/\"]"
        ));
    }
    if let Some(text) = read(BOTMETA_FILE) {
        let mut paths: Vec<String> = sources.files.keys().cloned().collect();
        paths.retain(|path| path.starts_with("plugins/action/"));
        paths.push(format!("{package}/"));

        let mut lines = String::new();
        for path in paths {
            // It may spell the folder as a macro, such as `$actions`.
            let below_folder = path.splitn(3, '/').nth(2).unwrap_or_default();
            let spellings = [
                path.clone(),
                format!("$actions/{below_folder}"),
                format!("$plugin_utils/{below_folder}"),
            ];
            if !spellings.iter().any(|spelling| text.contains(spelling)) {
                lines += &format!("\n  {path}:\n    maintainers: YOUR_NAME");
            }
        }
        if !lines.is_empty() {
            advice.push(format!(
                "these files have no maintainer; add this to {BOTMETA_FILE}, under `files`:{lines}"
            ));
        }
    }
    advice
}
