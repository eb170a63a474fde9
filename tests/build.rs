//! What the tests must know before they are compiled: the manual's pages, and the compiler's release.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// The compiler's own wording drifts, so the messages in `compile_fail` belong to one release.
const RECORDED_WITH: &str = "rustc 1.95.";

fn main() -> io::Result<()> {
    list_pages()?;
    mark_other_compiler()
}

/// Has the test of the messages show as ignored. CI ignores nothing.
fn mark_other_compiler() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(other_compiler)");
    let rustc = env::var_os("RUSTC").expect("Cargo sets it");
    let version = Command::new(rustc).arg("--version").output()?.stdout;
    if version.starts_with(RECORDED_WITH.as_bytes()) {
        return Ok(());
    }
    println!("cargo::rerun-if-env-changed=CI");
    if env::var_os("CI").is_none() {
        println!("cargo::rustc-cfg=other_compiler");
    }
    Ok(())
}

/// The Rust in each page is compiled and run as doctests.
fn list_pages() -> io::Result<()> {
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
