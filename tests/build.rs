//! Lists the manual's pages, so that the Rust in each is compiled and run as doctests.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    println!("cargo::rerun-if-changed=../docs");

    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    // The tutorial's Rust is a crate of several files, which `test_manual.py` builds.
    pages.retain(|page| !page.ends_with("tutorial.md"));
    pages.sort();

    let mut source = String::new();
    for page in pages {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.to_lowercase().replace('-', "_");
        source += &format!("#[doc = include_str!({page:?})]\nmod {name} {{}}\n");
    }
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("pages.rs"), source)
}
