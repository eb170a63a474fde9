//! Ranges of versions that Galaxy accepts, and that `ansible-galaxy` then cannot install.

use cargo_metadata::semver::{Comparator, Op};

/// The range as `ansible-galaxy` needs it, if it cannot read it as it is.
pub fn rewritten(range: &str) -> Option<String> {
    let mut bounds = Vec::new();
    for bound in range.split(',') {
        bounds.push(rewritten_bound(bound).unwrap_or_else(|| bound.to_owned()));
    }
    let rewritten = bounds.join(",");
    (rewritten != range).then_some(rewritten)
}

fn rewritten_bound(bound: &str) -> Option<String> {
    // In Cargo's words. Python's `~=1.2` lets the last number that it names grow.
    let in_cargos_words = match bound.strip_prefix("~=") {
        Some(version) if version.matches('.').count() >= 2 => format!("~{version}"),
        Some(version) => format!("^{version}"),
        None if bound.starts_with(['^', '~', '<', '>', '!']) => bound.to_owned(),
        None => format!("={}", bound.trim_start_matches('=')),
    };
    let Comparator {
        op,
        major,
        minor,
        patch,
        ..
    } = in_cargos_words.parse().ok()?;
    let next_major = format!("{}.0.0", major + 1);
    let next_minor = minor.map(|minor| format!("{major}.{}.0", minor + 1));
    let end = match op {
        Op::Caret if major > 0 => next_major,
        Op::Exact if patch.is_some() => return None,
        Op::Caret | Op::Tilde | Op::Exact | Op::Wildcard => next_minor.unwrap_or(next_major),
        _ => return None,
    };
    Some(format!(
        ">={major}.{}.{},<{end}",
        minor.unwrap_or(0),
        patch.unwrap_or(0)
    ))
}

#[cfg(test)]
mod tests {
    use super::rewritten;

    #[test]
    fn only_what_ansible_galaxy_cannot_read_is_rewritten() {
        for (range, advice) in [
            ("^1.5.0", ">=1.5.0,<2.0.0"),
            ("^0.3", ">=0.3.0,<0.4.0"),
            ("1.*", ">=1.0.0,<2.0.0"),
            ("1.5", ">=1.5.0,<1.6.0"),
            ("==1.5.*,!=1.5.2", ">=1.5.0,<1.6.0,!=1.5.2"),
            ("~1.5.2", ">=1.5.2,<1.6.0"),
            ("~=1.2", ">=1.2.0,<2.0.0"),
        ] {
            assert_eq!(rewritten(range).as_deref(), Some(advice), "{range}");
        }
        for range in [
            "*",
            "1.5.0",
            "==1.5.0",
            ">=1.5,<2",
            "!=1.0.0-rc.1+b",
            "latest",
        ] {
            assert_eq!(rewritten(range), None, "{range}");
        }
    }
}
