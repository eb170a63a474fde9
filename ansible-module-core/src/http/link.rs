//! Finding the next page in a `Link` header (RFC 8288).
//!
//! Written by hand, since the crates for it reject relative targets or split at a quoted comma.

use crate::{Error, Result};

/// The target of the first link whose relation is `next`.
///
/// A sloppy link is read as it is meant. Where that is unclear it is an error, since the listing would else end early.
pub fn next(header: &str) -> Result<Option<&str>> {
    let mut rest = header.trim_start();
    while !rest.is_empty() {
        let Some((target, after_target)) = split_target(rest) else {
            // Where this link ends is unknown, so the later ones cannot be trusted either.
            if rest.split([',', ';']).any(has_next_relation) {
                return Err(Error::msg(
                    "the Link header names a next page, but is malformed",
                ));
            }
            break;
        };
        let (parameters, later_links) = split_outside_quotes(after_target, ',');
        if has_next_relation(parameters) {
            return Ok(Some(target));
        }
        rest = later_links.trim_start_matches([' ', '\t', ',']);
    }
    Ok(None)
}

/// The target at the start of a link, and what follows it. `None` if it is unclear where the target ends.
fn split_target(link: &str) -> Option<(&str, &str)> {
    if let Some(inside) = link.strip_prefix('<') {
        let (target, rest) = inside.split_once('>')?;
        return (!target.contains('<')).then_some((target.trim(), rest));
    }

    let (target, rest) = link.split_once(';')?;
    let target = target.trim_end();
    let has_stray_sign = target.contains([' ', '<', '>', '"', '\'']);
    let is_address = !target.is_empty() && !has_stray_sign && !has_next_relation(target);
    // Otherwise the semicolon may be part of the address.
    let ends_here = rest.starts_with(' ') || rest.to_ascii_lowercase().starts_with("rel=");
    (is_address && ends_here).then_some((target, rest))
}

fn has_next_relation(mut parameters: &str) -> bool {
    while !parameters.is_empty() {
        let (parameter, rest) = split_outside_quotes(parameters, ';');
        if let Some((name, value)) = parameter.split_once('=')
            && name.trim().eq_ignore_ascii_case("rel")
        {
            let mut relations = value.trim().trim_matches(['"', '\'']).split_whitespace();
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
            assert_eq!(next(header).unwrap(), Some("/b?x=1,2;3"), "{header}");
        }
    }

    #[test]
    fn other_relations_are_not_the_next_page() {
        for header in ["", "</a>", "</a; rel=prev", "</a>; rel=next-archive"] {
            assert_eq!(next(header).unwrap(), None, "{header}");
        }
    }
}
