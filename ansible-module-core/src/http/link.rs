//! Finding the next page in a `Link` header (RFC 8288).
//!
//! Written by hand, since the crates for it reject relative targets or split at a quoted comma.

/// The target of the first link whose relation is `next`.
pub fn next(header: &str) -> Option<&str> {
    let mut rest = header;
    loop {
        let (_, link) = rest.split_once('<')?;
        let (target, after_target) = link.split_once('>')?;
        let (parameters, later_links) = split_outside_quotes(after_target, ',');
        if has_next_relation(parameters) {
            return Some(target.trim());
        }
        rest = later_links;
    }
}

fn has_next_relation(mut parameters: &str) -> bool {
    while !parameters.is_empty() {
        let (parameter, rest) = split_outside_quotes(parameters, ';');
        if let Some((name, value)) = parameter.split_once('=')
            && name.trim().eq_ignore_ascii_case("rel")
        {
            let mut relations = value.trim().trim_matches('"').split_whitespace();
            return relations.any(|relation| relation.eq_ignore_ascii_case("next"));
        }
        parameters = rest;
    }
    false
}

/// The text before and after the first separator that is not in a quoted string.
fn split_outside_quotes(text: &str, separator: char) -> (&str, &str) {
    let mut is_quoted = false;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '"' {
            is_quoted = !is_quoted;
        } else if character == '\\' && is_quoted {
            characters.next();
        } else if character == separator && !is_quoted {
            return (&text[..at], &text[at + separator.len_utf8()..]);
        }
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::next;

    #[test]
    fn finds_the_next_page() {
        for header in [
            r#"</b?x=1,2;3>; rel="next""#,
            r#"</a>; rel="prev",</b?x=1,2;3>;REL=Next, </c>; rel="last""#,
            r#"</b?x=1,2;3>; title="a, \"b\"; rel=prev"; rel="last next""#,
            r#"</a>; title="<c>; rel=next", </b?x=1,2;3>; rel = next"#,
        ] {
            assert_eq!(next(header), Some("/b?x=1,2;3"), "{header}");
        }
    }

    #[test]
    fn other_relations_are_not_the_next_page() {
        for header in ["", "</a>", "</a; rel=next", "</a>; rel=next-archive"] {
            assert_eq!(next(header), None, "{header}");
        }
    }
}
