//! The names that Ansible accepts for a collection and for a plugin.

use ansible_module_core::{Error, Result};

const PYTHON_KEYWORDS: &str = "and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try \
    while with yield";

/// Validates `NAMESPACE.NAME`, and returns its two parts.
pub fn split_collection_name(collection: &str) -> Result<(&str, &str)> {
    match collection.split_once('.') {
        Some((namespace, name)) if is_valid_part(namespace) && is_valid_part(name) => {
            Ok((namespace, name))
        }
        _ => Err(Error::msg(format!(
            "`{collection}` is no collection name; write NAMESPACE.NAME, each of lower-case letters, digits and single \
             underscores, starting with a letter, and no Python keyword"
        ))),
    }
}

fn is_valid_part(part: &str) -> bool {
    let is_keyword = PYTHON_KEYWORDS.split(' ').any(|word| word == part);
    is_galaxy_name(part) && !is_keyword
}

/// Whether Galaxy takes it as a name or a tag.
pub fn is_galaxy_name(name: &str) -> bool {
    is_plain_name(name) && !name.contains("__")
}

pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .chars()
            .all(|character| matches!(character, 'a'..='z' | '0'..='9' | '_'))
}

#[cfg(test)]
mod tests {
    use super::split_collection_name;

    #[test]
    fn a_collection_name_has_two_python_identifiers() {
        assert_eq!(
            split_collection_name("acme.web_2").unwrap(),
            ("acme", "web_2")
        );
        for name in [
            "acme",
            "a.b.c",
            "Acme.web",
            "acme.2web",
            "a__b.c",
            "acme.try",
        ] {
            assert!(split_collection_name(name).is_err(), "{name}");
        }
    }
}
