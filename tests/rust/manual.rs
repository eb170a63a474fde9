//! The Rust in the README and in the manual, as doctests. The tutorial's is built by `test_manual.py`.
#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    check_mode: "docs/check-mode.md",
    commands: "docs/commands.md",
    controller_plugins: "docs/controller-plugins.md",
    debugging: "docs/debugging.md",
    files: "docs/files.md",
    http: "docs/http.md",
    inventory: "docs/inventory.md",
    reference: "docs/reference.md",
    resources: "docs/resources.md",
    results: "docs/results.md",
    secrets: "docs/secrets.md",
    testing: "docs/testing.md",
}
