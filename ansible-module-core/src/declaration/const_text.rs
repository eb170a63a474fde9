//! Stand-ins for the methods of `str` that a `const fn` cannot use.

/// `left == right`
pub const fn same(left: &str, right: &str) -> bool {
    left.len() == right.len() && starts_with(left, right)
}

/// `text.starts_with(prefix)`
pub const fn starts_with(text: &str, prefix: &str) -> bool {
    if text.len() < prefix.len() {
        return false;
    }
    let mut index = 0;
    while index < prefix.len() {
        if text.as_bytes()[index] != prefix.as_bytes()[index] {
            return false;
        }
        index += 1;
    }
    true
}

/// `text.split_once('.')`
pub const fn split_at_dot(text: &str) -> Option<(&str, &str)> {
    let mut index = 0;
    while index < text.len() {
        if text.as_bytes()[index] == b'.' {
            let (before, rest) = text.split_at(index);
            let (_dot, after) = rest.split_at(1);
            return Some((before, after));
        }
        index += 1;
    }
    None
}
