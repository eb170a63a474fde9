//! Listing a module in the crate's `main.rs`, while leaving the rest of it as it is.

use ansible_module_core::{Error, ErrorContext, Result};

use super::names::escape_keyword;

pub fn add(source: &str, file_stem: &str, struct_name: &str) -> Result<String> {
    let ident = escape_keyword(file_stem);
    let code = without_comments(source);
    if [";", " {"]
        .iter()
        .any(|end| code.contains(&format!("mod {ident}{end}")))
    {
        return Err(Error::msg(format!("it already has a `mod {ident}`")));
    }
    let call = code
        .rfind("main!")
        .context("it has no `ansible_module_core::main!(..)`")?;
    let entry = format!("{ident}::{}", struct_name);
    let after = |from: usize, delimiters: &[char]| {
        code[from..]
            .find(delimiters)
            .map(|at| from + at + 1)
            .context("its `main!` is malformed")
    };
    let mut edited = source.to_owned();
    match code[call..].find("modules:") {
        None => edited.insert_str(
            after(call, &['(', '{', '['])?,
            &format!("modules: [{entry}], "),
        ),
        Some(at) => {
            let open = after(call + at, &['['])?;
            let close = after(open, &[']'])? - 1;
            let (list, end) = (
                &source[open..close],
                open + code[open..close].trim_end().len(),
            );
            let comma = if code[..end].ends_with([',', '[']) {
                ""
            } else {
                ","
            };
            let indent = String::from_iter(
                code[..end]
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .chars()
                    .take_while(|space| *space == ' '),
            );
            if list.contains('\n') {
                edited.insert_str(open + list.trim_end().len(), &format!("\n{indent}{entry},"));
                edited.insert_str(end, comma);
            } else {
                let entries = list
                    .split(',')
                    .map(str::trim)
                    .filter(|entry| !entry.is_empty())
                    .chain([entry.as_str()]);
                let lines =
                    String::from_iter(entries.map(|entry| format!("\n{indent}    {entry},")));
                edited.replace_range(open..close, &format!("{lines}\n{indent}"));
            }
        }
    }
    let mut line_starts = code[..call].match_indices('\n').map(|(at, _)| at + 1);
    let follows_module = |start: &usize| {
        code[..*start]
            .lines()
            .last()
            .is_some_and(|line| line.starts_with("mod ") && line.trim_end().ends_with(';'))
    };
    match line_starts.clone().rfind(follows_module) {
        Some(start) => edited.insert_str(start, &format!("mod {ident};\n")),
        None => edited.insert_str(
            line_starts.next_back().unwrap_or(0),
            &format!("mod {ident};\n\n"),
        ),
    }
    Ok(edited)
}

/// With a space for each byte of a line comment, so that positions stay the same.
fn without_comments(source: &str) -> String {
    let blank = |line: &str| match line.split_once("//") {
        Some((code, _)) => format!("{code}{}", " ".repeat(line.len() - code.len())),
        None => line.into(),
    };
    Vec::from_iter(source.split('\n').map(blank)).join("\n")
}
