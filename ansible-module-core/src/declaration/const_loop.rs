/// A `for` loop over a slice that works in a `const fn`.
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
