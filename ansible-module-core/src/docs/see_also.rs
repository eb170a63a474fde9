//! The items under `# See also`, as the entries of `seealso`.

use super::blocks::Section;
use super::markup::{self, markup_end, split_parenthesised};
use super::scope::Scope;
use crate::Dict;

/// Takes the references out of the section, and leaves its other paragraphs.
pub fn take_entries(section: &mut Section, scope: Scope<'_>) -> Vec<Dict> {
    let mut entries = Vec::new();
    for item in std::mem::take(&mut section.paragraphs) {
        match entry(&item, scope) {
            Some(entry) => entries.push(entry),
            None => section.paragraphs.push(item),
        }
    }
    entries
}

/// Gives `None` unless the item is a reference, with or without `: description` after it.
fn entry(item: &str, scope: Scope<'_>) -> Option<Dict> {
    let (mut entry, rest) = if item.starts_with('[') {
        link(item)?
    } else {
        reference(item)?
    };
    if !matches!(rest, "" | ".") {
        let description = rest.strip_prefix(':')?.trim();
        entry.insert("description", markup::inline(description, scope));
    }
    Some(entry)
}

/// `[name](https://..)`, and the text after it.
fn link(item: &str) -> Option<(Dict, &str)> {
    let label_end = item.find("](")?;
    let (target, rest) = split_parenthesised(&item[label_end + 1..])?;
    if !target.contains("://") {
        return None;
    }
    let name = markup::plain(&item[1..label_end]);
    // Ansible requires a description for a link.
    let entry = Dict::new()
        .with("name", &name)
        .with("link", target)
        .with("description", &name);
    Some((entry, rest))
}

/// `M(..)`, `P(..)` or `R(..)`, and the text after it.
fn reference(item: &str) -> Option<(Dict, &str)> {
    let (letters, after_opening) = item.split_once('(')?;
    let end = markup_end(letters, after_opening)?;
    let inner = &after_opening[..end];
    let entry = match letters {
        "M" => Dict::new().with("module", inner),
        "P" => match inner.split_once('#')? {
            (name, "module") => Dict::new().with("module", name),
            (name, kind) => Dict::new().with("plugin", name).with("plugin_type", kind),
        },
        "R" => {
            let (label, target) = inner.split_once(',')?;
            Dict::new()
                .with("ref", target.trim())
                .with("description", label)
        }
        _ => return None,
    };
    Some((entry, &after_opening[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Spec;

    fn read(item: &str) -> Option<String> {
        entry(item, Scope::top(&Spec::default())).map(|entry| entry.to_string())
    }

    #[test]
    fn each_kind_of_reference_has_its_keys() {
        let cases = [
            ("M(a.b.c)", r#"{"module": "a.b.c"}"#),
            ("P(a.b.c#module).", r#"{"module": "a.b.c"}"#),
            (
                "P(a.b.c#lookup): Reads `x`.",
                r#"{"plugin": "a.b.c", "plugin_type": "lookup", "description": "Reads C(x)."}"#,
            ),
            (
                "R(Guide, guide)",
                r#"{"ref": "guide", "description": "Guide"}"#,
            ),
            (
                "[`ls`(1)](https://h/ls(1))",
                r#"{"name": "ls(1)", "link": "https://h/ls(1)", "description": "ls(1)"}"#,
            ),
        ];
        for (item, expected) in cases {
            assert_eq!(read(item).unwrap(), expected);
        }
    }

    #[test]
    fn prose_is_no_entry() {
        for item in [
            "The manual",
            "M(a.b.c) is faster",
            "[Foo](crate::Foo)",
            "P(a.b.c)",
            "C(ls)",
        ] {
            assert_eq!(read(item), None, "{item}");
        }
    }
}
