//! Cargo's licence expression as the list of SPDX identifiers that Galaxy takes.

/// The licences in an expression such as `MIT OR Apache-2.0 WITH LLVM-exception`, without exceptions.
pub fn identifiers(expression: &str) -> Vec<String> {
    let mut identifiers = Vec::new();
    let mut words = expression
        .split([' ', '(', ')', '/'])
        .filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        match word.to_uppercase().as_str() {
            "OR" | "AND" => {}
            "WITH" => {
                words.next();
            }
            _ => {
                let identifier = current_name(word);
                if !identifiers.contains(&identifier) {
                    identifiers.push(identifier);
                }
            }
        }
    }
    identifiers
}

/// SPDX has renamed `GPL-3.0` to `GPL-3.0-only`, `GPL-3.0+` to `GPL-3.0-or-later`, and their kin.
fn current_name(identifier: &str) -> String {
    let renamed = match identifier.strip_suffix('+') {
        Some(base) => format!("{base}-or-later"),
        None => format!("{identifier}-only"),
    };
    if is_known(&renamed) {
        renamed
    } else {
        identifier.to_owned()
    }
}

pub fn is_known(identifier: &str) -> bool {
    // The lookup overlooks a `+` at the end, which Galaxy does not.
    let license = spdx::license_id(identifier);
    license.is_some_and(|license| license.name == identifier && !license.is_deprecated())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expression_becomes_current_identifiers() {
        assert_eq!(identifiers("MIT/Apache-2.0"), ["MIT", "Apache-2.0"]);
        assert_eq!(
            identifiers("(GPL-2.0 WITH Classpath-exception-2.0 or MIT) AND (LGPL-2.1+ OR MIT)"),
            ["GPL-2.0-only", "MIT", "LGPL-2.1-or-later"]
        );
    }
}
