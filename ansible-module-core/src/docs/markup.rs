//! The Markdown within a paragraph, as Ansible's markup.

use super::blocks::{self, Section};
use super::scope::Scope;

/// Where Ansible's own markup ends, if `letters` name some. `rest` follows its opening parenthesis.
pub fn markup_end(letters: &str, rest: &str) -> Option<usize> {
    let takes_escapes = match letters {
        "O" | "V" | "E" | "RV" => true,
        "C" | "M" | "P" | "L" | "U" | "R" | "I" | "B" => false,
        _ => return None,
    };
    let mut escaped = false;
    for (index, character) in rest.char_indices() {
        if escaped {
            escaped = false;
        } else if character == ')' {
            return Some(index);
        } else if character == '\\' && takes_escapes {
            escaped = true;
        }
    }
    None
}

/// Converts a whole doc comment.
pub fn paragraphs(doc: &str, scope: Scope<'_>) -> Vec<String> {
    let mut converted = Vec::new();
    for part in blocks::sections(doc) {
        converted.extend(section(&part, scope));
    }
    converted
}

/// Converts a section. Ansible has no headings, so one becomes a paragraph in bold.
pub fn section(section: &Section, scope: Scope<'_>) -> Vec<String> {
    let mut converted = Vec::new();
    if !section.heading.is_empty() {
        converted.push(format!("B({})", section.heading));
    }
    for paragraph in &section.paragraphs {
        converted.push(inline(paragraph, scope));
    }
    converted
}

/// Converts one paragraph.
pub fn inline(text: &str, scope: Scope<'_>) -> String {
    let mut converted = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let in_word = converted.ends_with(|last: char| last.is_ascii_alphanumeric() || last == '_');
        match leading_span(rest, in_word, scope) {
            Some(span) => {
                converted.push_str(&span.markup);
                rest = span.rest;
            }
            None => {
                converted.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    converted
}

/// A piece of Markdown, converted, and the text that follows it.
struct Span<'t> {
    markup: String,
    rest: &'t str,
}

/// The piece of Markdown that the text starts with. Some kinds cannot start inside a word.
fn leading_span<'t>(text: &'t str, in_word: bool, scope: Scope<'_>) -> Option<Span<'t>> {
    match text.chars().next()? {
        '\\' => escape(text),
        '`' => code(text, scope),
        '[' => link(text, scope),
        _ if in_word => None,
        '*' => emphasis(text),
        'A'..='Z' => ansible_markup(text, scope),
        _ => url(text),
    }
}

/// `\*`
fn escape(text: &str) -> Option<Span<'_>> {
    let (escaped, rest) = text.strip_prefix('\\')?.split_at_checked(1)?;
    if !escaped.starts_with(|next: char| next.is_ascii_punctuation()) {
        return None;
    }
    let markup = escaped.to_owned();
    Some(Span { markup, rest })
}

/// Text between equal runs of backticks.
fn code<'t>(text: &'t str, scope: Scope<'_>) -> Option<Span<'t>> {
    let after_fence = text.trim_start_matches('`');
    let fence = text.strip_suffix(after_fence)?;
    let (code, rest) = after_fence.split_once(fence)?;
    let code = code.trim();
    let (name, assignment) = split_assignment(code);

    let markup = if scope.is_choice(code) {
        format!("V({})", with_escapes(code))
    } else if let Some(path) = scope.resolve(name) {
        format!("O({path}{})", with_escapes(assignment))
    } else if scope.is_variable(code) {
        format!("E({code})")
    } else if code.contains(')') {
        // `C(..)` has no way to escape a parenthesis.
        format!("V({})", with_escapes(code))
    } else {
        format!("C({code})")
    };
    Some(Span { markup, rest })
}

/// `state` and `=absent` for `state=absent`.
fn split_assignment(text: &str) -> (&str, &str) {
    text.split_at(text.find('=').unwrap_or(text.len()))
}

pub fn with_escapes(text: &str) -> String {
    text.replace('\\', "\\\\").replace(')', "\\)")
}

/// `[label](target)`. A link to a Rust item means nothing to Ansible, so only its label stays.
fn link<'t>(text: &'t str, scope: Scope<'_>) -> Option<Span<'t>> {
    let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
    if let Some((target, rest)) = split_parenthesised(rest) {
        let markup = if target.contains("://") {
            let label = label.replace(['`', ',', '(', ')'], "");
            let target = target.replace('(', "%28").replace(')', "%29");
            format!("L({label},{target})")
        } else {
            inline(label, scope)
        };
        return Some(Span { markup, rest });
    }
    if label.starts_with('`') && label.ends_with('`') {
        let markup = inline(label, scope);
        return Some(Span { markup, rest });
    }
    None
}

/// What stands in the parentheses that the text starts with, and what follows them.
fn split_parenthesised(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('(')?;
    let mut depth = 0;
    for (index, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth == 0 => return Some((&text[..index], &text[index + 1..])),
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Ansible's own markup, such as `M(..)`. It stays as it is, but an option gets its full path.
fn ansible_markup<'t>(text: &'t str, scope: Scope<'_>) -> Option<Span<'t>> {
    let (letters, after_opening) = text.split_once('(')?;
    let end = markup_end(letters, after_opening)?;
    let inner = &after_opening[..end];
    let rest = &after_opening[end + 1..];

    let (name, assignment) = split_assignment(inner);
    let markup = match scope.resolve(name) {
        Some(path) if letters == "O" => format!("O({path}{assignment})"),
        _ => format!("{letters}({inner})"),
    };
    Some(Span { markup, rest })
}

/// A web address, bare or in angle brackets.
fn url(text: &str) -> Option<Span<'_>> {
    let bare = text.strip_prefix('<').unwrap_or(text);
    if !bare.starts_with("http://") && !bare.starts_with("https://") {
        return None;
    }
    let end = bare.find([' ', '>', ')']).unwrap_or(bare.len());
    // Punctuation at the end belongs to the sentence.
    let url = bare[..end].trim_end_matches(['.', ',', ';', ':']);
    let rest = &bare[url.len()..];
    Some(Span {
        markup: format!("U({url})"),
        rest: rest.strip_prefix('>').unwrap_or(rest),
    })
}

/// `**bold**` or `*italic*`.
fn emphasis(text: &str) -> Option<Span<'_>> {
    let (fence, letter) = if text.starts_with("**") {
        ("**", 'B')
    } else {
        ("*", 'I')
    };
    let (inner, rest) = text.strip_prefix(fence)?.split_once(fence)?;

    // Stars also stand in globs and in sums, and `B(..)` and `I(..)` hold only plain text.
    let first = inner.chars().next()?;
    if first == ' '
        || first.is_ascii_punctuation()
        || inner.ends_with(' ')
        || inner.contains([')', '`'])
    {
        return None;
    }
    let markup = format!("{letter}({inner})");
    Some(Span { markup, rest })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::declaration::Kind;
    use crate::spec::{OptionSpec, Spec};

    /// Converts as in the doc comment of `port`, a suboption of the list `rules`.
    fn converted(text: &str) -> String {
        let port = OptionSpec {
            name: "port".into(),
            kinds: vec![Kind::Str],
            choices: vec![("any".into(), String::new())],
            env: vec!["PORT".into()],
            ..OptionSpec::default()
        };
        let level = Spec {
            options: vec![port.clone()],
            ..Spec::default()
        };
        let rules = OptionSpec {
            name: "rules".into(),
            kinds: vec![Kind::List, Kind::Dict],
            suboptions: Some(level.clone()),
            ..OptionSpec::default()
        };
        let root = Spec {
            options: vec![rules],
            ..Spec::default()
        };
        inline(
            text,
            Scope {
                root: &root,
                level: &level,
                prefix: "rules[].",
                option: Some(&port),
            },
        )
    }

    #[test]
    fn code_becomes_what_it_names() {
        assert_eq!(converted("`any` `PORT` `ls`"), "V(any) E(PORT) C(ls)");
        assert_eq!(converted("`port=1` `rules`"), "O(rules[].port=1) O(rules)");
        assert_eq!(converted("`rules[0].port`"), "O(rules[].port)");
        assert_eq!(converted("`` f(`x`) ``"), r"V(f(`x`\))");
    }

    #[test]
    fn only_links_to_the_web_stay_links() {
        assert_eq!(
            converted("[a, b](https://h/(x))"),
            "L(a b,https://h/%28x%29)"
        );
        assert_eq!(converted("[`Foo`] [bar](crate::Bar)"), "C(Foo) bar");
        assert_eq!(
            converted("<http://h> https://h/a."),
            "U(http://h) U(https://h/a)."
        );
    }

    #[test]
    fn emphasis_needs_a_word() {
        assert_eq!(converted(r"**a** *b* \*c\*"), "B(a) I(b) *c*");
        for text in ["*.txt or *.md", "2 * 3 * 4", "a*b*", "`open", "[1]", r"\é"] {
            assert_eq!(converted(text), text);
        }
    }

    #[test]
    fn ansible_markup_is_kept() {
        assert_eq!(
            converted(r"V(\) *a*) O(port)"),
            r"V(\) *a*) O(rules[].port)"
        );
        assert_eq!(markup_end("C", r"\))"), Some(1));
        assert_eq!(markup_end("X", ")"), None);
    }
}
