//! Stand-ins for `for` and `?`, which a `const fn` cannot use.

/// A `for` loop over a slice.
macro_rules! each {
    ($item:pat in $items:expr => $body:block) => {{
        let mut rest: &[_] = $items;
        while let [item, tail @ ..] = rest {
            rest = tail;
            let $item = item;
            $body
        }
    }};
}

/// Returns a `CheckResult` if it is an error, as `?` would.
macro_rules! return_if_error {
    ($check:expr) => {{
        let result = $check;
        if result.is_error() {
            return result;
        }
    }};
}
