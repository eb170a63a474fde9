//! Listing a module in the crate's `main.rs`, while leaving the rest of it as it is.

use ansible_module_core::{Error, ErrorContext, Result};
use proc_macro2::{Group, TokenStream, TokenTree};

use super::names::escape_keyword;

pub fn add(source: &str, file_stem: &str, struct_name: &str) -> Result<String> {
    let ident = escape_keyword(file_stem);
    let file: TokenStream = source.parse().ok().context("it is not valid Rust")?;
    let tokens: Vec<TokenTree> = file.into_iter().collect();

    let mut last_module = None;
    let mut call = None;
    for window in tokens.windows(3) {
        match window {
            [keyword, name, _] if is(keyword, "mod") && is(name, &ident) => {
                return Err(Error::msg(format!("it already has a `mod {ident}`")));
            }
            [keyword, _, end] if is(keyword, "mod") && is(end, ";") && call.is_none() => {
                last_module = Some(end);
            }
            [name, bang, TokenTree::Group(arguments)] if is(name, "main") && is(bang, "!") => {
                call = Some((name, arguments));
            }
            _ => {}
        }
    }
    let (call, arguments) = call.context("it has no `ansible_module_core::main!(..)`")?;

    // The later edit comes first, so that it does not move the place of the earlier one.
    let mut edited = source.to_owned();
    let entry = format!("{ident}::{struct_name}");
    match list_of_modules(arguments) {
        Some(list) => add_to_list(&mut edited, &list, &entry),
        None => {
            let start = arguments.span_open().byte_range().end;
            edited.insert_str(start, &format!("modules: [{entry}], "));
        }
    }
    match last_module {
        Some(end) => {
            let place = past_line_comment(source, end.span().byte_range().end);
            edited.insert_str(place, &format!("\nmod {ident};"));
        }
        None => {
            let place = line_start(source, call.span().byte_range().start);
            edited.insert_str(place, &format!("mod {ident};\n\n"));
        }
    }
    Ok(edited)
}

fn is(token: &TokenTree, text: &str) -> bool {
    token.to_string() == text
}

fn list_of_modules(arguments: &Group) -> Option<Group> {
    let tokens: Vec<TokenTree> = arguments.stream().into_iter().collect();
    tokens.windows(3).find_map(|window| match window {
        [key, _colon, TokenTree::Group(list)] if is(key, "modules") => Some(list.clone()),
        _ => None,
    })
}

/// The list ends up with one entry on each line.
fn add_to_list(source: &mut String, list: &Group, entry: &str) {
    let inside = list.span_open().byte_range().end..list.span_close().byte_range().start;
    let text = source[inside.clone()].to_owned();
    let tokens: Vec<TokenTree> = list.stream().into_iter().collect();
    let end_of_code = match tokens.last() {
        Some(last) => last.span().byte_range().end,
        None => inside.start,
    };
    let last_line = &source[line_start(source, end_of_code)..];
    let indent: String = last_line.chars().take_while(|&c| c == ' ').collect();

    if text.contains('\n') {
        let end_of_comments = inside.start + text.trim_end().len();
        source.insert_str(end_of_comments, &format!("\n{indent}{entry},"));
        if tokens.last().is_some_and(|last| !is(last, ",")) {
            source.insert(end_of_code, ',');
        }
        return;
    }

    let mut items = Vec::new();
    let mut start = inside.start;
    for comma in tokens.iter().filter(|token| is(token, ",")) {
        let comma = comma.span().byte_range();
        items.push(&source[start..comma.start]);
        start = comma.end;
    }
    items.extend([&source[start..inside.end], entry]);
    let mut lines = String::new();
    for item in items.into_iter().map(str::trim) {
        if !item.is_empty() {
            lines += &format!("\n{indent}    {item},");
        }
    }
    source.replace_range(inside, &format!("{lines}\n{indent}"));
}

fn line_start(source: &str, position: usize) -> usize {
    source[..position].rfind('\n').map_or(0, |end| end + 1)
}

/// The end of the `//` comment that follows on the same line, or else the same position.
fn past_line_comment(source: &str, position: usize) -> usize {
    let rest = source[position..].lines().next().unwrap_or_default();
    if rest.trim_start().starts_with("//") {
        position + rest.len()
    } else {
        position
    }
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
    fn comments_and_strings_are_not_taken_for_code() {
        let start = "\u{feff}/* é: mod b; */\nconst URL: &str = \"https://x\"; pub mod a;\n";
        let end = "const HINT: &str = \"main!(modules: [])\";\n";
        let before = format!("{start}main!(modules : [a::A /* x, y */]);\n{end}");
        let after = format!(
            "{start}mod b;\nmain!(modules : [\n    a::A /* x, y */,\n    b::B,\n]);\n{end}"
        );
        assert_eq!(add(&before, "b", "B").unwrap(), after);
    }

    #[test]
    fn the_module_is_declared_outside_whatever_shares_the_line() {
        for (rest, expected) in [
            (" // why\n", " // why\nmod b;\n"),
            (" fn f() {\n}\n", "\nmod b; fn f() {\n}\n"),
            (" /* why\n*/ ", "\nmod b; /* why\n*/ "),
            (" ", "\nmod b; "),
        ] {
            let edited = add(&format!("mod a;{rest}core::main!();"), "b", "B").unwrap();
            assert_eq!(
                edited,
                format!("mod a;{expected}core::main!(modules: [b::B], );")
            );
        }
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
