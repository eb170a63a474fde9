//! Listing a module in the crate's `main.rs`, while leaving the rest of it as it is.

use std::ops::Range;

use ansible_module_core::{Error, ErrorContext, Result};

use super::names::escape_keyword;

const MALFORMED: &str = "its `main!` is malformed";

pub fn add(source: &str, file_stem: &str, struct_name: &str) -> Result<String> {
    let ident = escape_keyword(file_stem);
    // Positions are found in `code`, and the edits are made at the same positions in the source.
    let code = without_comments(source);
    if code.contains(&format!("mod {ident};")) || code.contains(&format!("mod {ident} {{")) {
        return Err(Error::msg(format!("it already has a `mod {ident}`")));
    }
    let call = code
        .rfind("main!")
        .context("it has no `ansible_module_core::main!(..)`")?;

    // The later edit comes first, so that it does not move the place of the earlier one.
    let mut edited = source.to_owned();
    let entry = format!("{ident}::{struct_name}");
    if let Some(offset) = code[call..].find("modules:") {
        let open = find_from(&code, call + offset, &['['])?;
        let close = find_from(&code, open, &[']'])?;
        add_to_list(&mut edited, &code, open + 1..close, &entry);
    } else {
        let open = find_from(&code, call, &['(', '{', '['])?;
        edited.insert_str(open + 1, &format!("modules: [{entry}], "));
    }
    declare_module(&mut edited, &code[..call], &ident);
    Ok(edited)
}

fn find_from(code: &str, start: usize, delimiters: &[char]) -> Result<usize> {
    let offset = code[start..].find(delimiters).context(MALFORMED)?;
    Ok(start + offset)
}

/// `list` is what stands between the brackets. It ends up with one entry on each line.
fn add_to_list(source: &mut String, code: &str, list: Range<usize>, entry: &str) {
    let entries = source[list.clone()].to_owned();
    let end_of_code = list.start + code[list.clone()].trim_end().len();
    let last_line = code[..end_of_code].lines().last().unwrap_or_default();
    let indent: String = last_line.chars().take_while(|&c| c == ' ').collect();

    if entries.contains('\n') {
        let end_of_comments = list.start + entries.trim_end().len();
        source.insert_str(end_of_comments, &format!("\n{indent}{entry},"));
        if !last_line.ends_with([',', '[']) {
            source.insert(end_of_code, ',');
        }
    } else {
        let mut lines = String::new();
        for item in entries.split(',').map(str::trim).chain([entry]) {
            if !item.is_empty() {
                lines += &format!("\n{indent}    {item},");
            }
        }
        source.replace_range(list, &format!("{lines}\n{indent}"));
    }
}

/// Adds `mod ident;` after the last line of that kind, or else above the call of `main!`.
fn declare_module(source: &mut String, code_before_call: &str, ident: &str) {
    let mut line_start = 0;
    let mut after_last_module = None;
    for line in code_before_call.split_inclusive('\n') {
        let is_line_of_call = !line.ends_with('\n');
        if is_line_of_call {
            break;
        }
        line_start += line.len();
        if line.starts_with("mod ") && line.trim_end().ends_with(';') {
            after_last_module = Some(line_start);
        }
    }
    match after_last_module {
        Some(position) => source.insert_str(position, &format!("mod {ident};\n")),
        None => source.insert_str(line_start, &format!("mod {ident};\n\n")),
    }
}

/// With a space for each byte of a line comment, so that positions stay the same.
fn without_comments(source: &str) -> String {
    let blank = |line: &str| match line.split_once("//") {
        Some((code, _)) => format!("{code}{}", " ".repeat(line.len() - code.len())),
        None => line.into(),
    };
    let lines: Vec<String> = source.split('\n').map(blank).collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::add;

    #[test]
    fn a_list_keeps_its_comments() {
        let before = "mod a;\nmain!(modules: [\n    a::A // first]\n]);\n";
        let after = "mod a;\nmod b;\nmain!(modules: [\n    a::A, // first]\n    b::B,\n]);\n";
        assert_eq!(add(before, "b", "B").unwrap(), after);
        assert!(add(after, "b", "B").is_err());
    }

    #[test]
    fn a_missing_list_is_created() {
        let edited = add("main!(filters: [f]);", "type", "Type").unwrap();
        assert_eq!(
            edited,
            "mod r#type;\n\nmain!(modules: [r#type::Type], filters: [f]);"
        );
    }
}
