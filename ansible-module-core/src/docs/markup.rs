//! The Markdown within a paragraph, as Ansible's markup.
//!
//! This and `blocks.rs` are our own, since `pulldown-cmark` would add 350 kB to every executable: a sixth of a minimal module.

use super::blocks::{self, Section};
use super::scope::Scope;
use crate::spec::Spec;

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
    convert(text, scope).markup
}

/// One paragraph for a place that takes no markup.
pub fn plain(text: &str) -> String {
    convert(text, Scope::top(&Spec::default())).plain
}

/// The first paragraph of a doc comment, as plain text with no full stop.
pub fn summary(doc: &str) -> String {
    for section in blocks::sections(doc) {
        if let Some(first) = section.paragraphs.first() {
            return plain(first).trim_end_matches('.').to_owned();
        }
    }
    String::new()
}

/// A piece of Markdown, converted, and the text that follows it.
struct Span<'t> {
    markup: String,
    /// The same with no markup.
    plain: String,
    rest: &'t str,
}

/// All of the text as one span.
fn convert<'t>(text: &'t str, scope: Scope<'_>) -> Span<'t> {
    let mut markup = String::new();
    let mut plain = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let in_word = markup.ends_with(|last: char| last.is_ascii_alphanumeric() || last == '_');
        match leading_span(rest, in_word, scope) {
            Some(span) => {
                markup.push_str(&span.markup);
                plain.push_str(&span.plain);
                rest = span.rest;
            }
            None => {
                markup.push(next);
                plain.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    Span {
        markup,
        plain,
        rest,
    }
}

/// The piece of Markdown that the text starts with. Some kinds cannot start inside a word.
fn leading_span<'t>(text: &'t str, in_word: bool, scope: Scope<'_>) -> Option<Span<'t>> {
    match text.chars().next()? {
        '\\' => escape(text),
        '`' => code(text, scope),
        '[' => link(text, scope),
        _ if in_word => None,
        '*' => emphasis(text, scope),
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
    Some(Span {
        markup: escaped.to_owned(),
        plain: escaped.to_owned(),
        rest,
    })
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
    Some(Span {
        markup,
        plain: code.to_owned(),
        rest,
    })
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
        let mut span = Span {
            rest,
            ..convert(label, scope)
        };
        if target.contains("://") {
            let label = span.plain.replace([',', '(', ')'], "");
            let target = target.replace('(', "%28").replace(')', "%29");
            span.markup = format!("L({label},{target})");
        }
        return Some(span);
    }
    if label.starts_with('`') && label.ends_with('`') {
        return Some(Span {
            rest,
            ..convert(label, scope)
        });
    }
    None
}

/// What stands in the parentheses that the text starts with, and what follows them.
pub fn split_parenthesised(text: &str) -> Option<(&str, &str)> {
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
    let plain = shown_text(letters, inner);
    Some(Span {
        markup,
        plain,
        rest,
    })
}

/// What a reader sees of Ansible's markup, which has `inner` in its parentheses.
fn shown_text(letters: &str, inner: &str) -> String {
    let label_and_target = match letters {
        "O" | "V" | "E" | "RV" => return inner.replace("\\)", ")").replace("\\\\", "\\"),
        "L" | "R" => inner.split_once(','),
        "P" => inner.split_once('#'),
        _ => None,
    };
    match label_and_target {
        Some((label, _target)) => label.to_owned(),
        None => inner.to_owned(),
    }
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
        plain: url.to_owned(),
        rest: rest.strip_prefix('>').unwrap_or(rest),
    })
}

/// `**bold**` or `*italic*`.
fn emphasis<'t>(text: &'t str, scope: Scope<'_>) -> Option<Span<'t>> {
    let (fence, letter) = if text.starts_with("**") {
        ("**", 'B')
    } else {
        ("*", 'I')
    };
    let (inner, rest) = text.strip_prefix(fence)?.split_once(fence)?;

    // Stars also stand in globs and in sums.
    let first = inner.chars().next()?;
    let opens_text = matches!(first, '`' | '[') || !first.is_ascii_punctuation();
    let splits_code = inner.matches('`').count() % 2 == 1;
    if !opens_text || first == ' ' || inner.ends_with(' ') || splits_code {
        return None;
    }
    let mut span = Span {
        rest,
        ..convert(inner, scope)
    };
    // `B(..)` and `I(..)` hold only plain text, so anything else loses its emphasis.
    if !span.markup.contains(')') {
        span.markup = format!("{letter}({})", span.markup);
    }
    Some(span)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::declaration::Kind;
    use crate::spec::OptionSpec;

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
    fn emphasis_gives_way_to_other_markup() {
        assert_eq!(
            converted("**`ls` (sic)** *x `a*b`"),
            "C(ls) (sic) *x C(a*b)"
        );
    }

    #[test]
    fn the_summary_is_plain_text() {
        let cases = [
            ("Manage a\\_b in `C:\\x`.\n\nMore.", r"Manage a_b in C:\x"),
            ("Run [Gitea, **fast**](https://h/(x)).", "Run Gitea, fast"),
            ("**Bold**, *italic* and **`code`**", "Bold, italic and code"),
            (
                "See <https://h>, [`Foo`] and *.txt",
                "See https://h, Foo and *.txt",
            ),
            (
                r"M(a.b.c) P(a.b.d#lookup) L(x,https://h) V(f(\))",
                "a.b.c a.b.d x f()",
            ),
        ];
        for (doc, expected) in cases {
            assert_eq!(summary(doc), expected);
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
