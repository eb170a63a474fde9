//! The layout of the sources: folders depend one way, and every file says what it is for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Item, ItemUse, UseTree};
use walkdir::WalkDir;

/// A crate's top-level modules. Each may use those of its own row and of the rows before it.
type Rows = &'static [&'static [&'static str]];

const CORE: Rows = &[
    &["value", "error", "json"],
    &["sys"],
    &["mask"],
    &["declaration"],
    &["spec"],
    &["validate"],
    &["docs"],
    &["types"],
    &["sealed"],
    &["dry_run"],
    &["task"],
    &["accounts", "command", "connection"],
    &["files"],
    &["http"],
    &["resource"],
    &["rest"],
    &["plugin"],
    &["declared"],
    &["executable"],
    &["testing"],
    &["private", "__private"],
];

const DERIVE: Rows = &[&["errors"], &["syntax"], &["model"], &["check"], &["emit"]];

const TOOL: Rows = &[
    &["terminal"],
    &["yaml"],
    &["project"],
    &["cargo"],
    &["describe"],
    &["tree"],
    &["layout"],
    &["port"],
    &["cli"],
    &["commands"],
];

#[test]
fn the_librarys_folders_depend_one_way() {
    assert_one_way("ansible-module-core/src", "lib.rs", CORE);
}

#[test]
fn the_macros_folders_depend_one_way() {
    assert_one_way("ansible-module-derive/src", "lib.rs", DERIVE);
}

#[test]
fn the_tools_folders_depend_one_way() {
    assert_one_way("cargo-ansible/src", "main.rs", TOOL);
}

/// The files of `http/`. Each may use only those before it.
const HTTP: &[&str] = &[
    "text",
    "options",
    "address",
    "transport",
    "kind",
    "link",
    "sign_in",
    "cookies",
    "pace",
    "retries",
    "response",
    "missing",
    "progress",
    "session",
    "setup",
    "draft",
    "hop",
    "decision",
    "exchange",
    "pages",
    "download",
    "request",
    "client",
];

/// The same for `files/`.
const FILES: &[&str] = &[
    "formats",
    "disk",
    "reporting",
    "metadata",
    "replacing",
    "reading",
    "path_info",
    "removal",
    "link",
    "directory",
    "update",
    "file",
];

#[test]
fn the_files_of_http_depend_one_way() {
    assert_in_order("http", HTTP);
}

#[test]
fn the_folders_of_files_depend_one_way() {
    assert_in_order("files", FILES);
}

fn assert_in_order(module: &str, order: &[&str]) {
    let folder = root().join("ansible-module-core/src").join(module);
    let place = |name: &str| order.iter().position(|other| *other == name);
    for file in rust_files(&folder) {
        let relative = file.strip_prefix(&folder).unwrap().with_extension("");
        let own = relative.iter().next().unwrap().to_str().unwrap();
        if own == "mod" {
            continue;
        }
        assert!(place(own).is_some(), "add `{own}` to the list of this test");
        for item in parse(&file).items {
            let Item::Use(item) = item else { continue };
            for path in paths(&item.tree) {
                let is_at_top =
                    relative.iter().count() == 1 || relative == Path::new(own).join("mod");
                let used = match &path[..] {
                    [first, used, ..] if first == "super" && is_at_top => used,
                    [first, second, used, ..] if first == "crate" && second == module => used,
                    _ => continue,
                };
                let is_earlier = place(used).is_some() && place(used) < place(own);
                assert!(is_earlier, "{} uses {used}", relative.display());
            }
        }
    }
}

#[test]
fn every_source_file_opens_with_its_job() {
    let folders = [
        "ansible-module-core",
        "ansible-module-derive",
        "cargo-ansible",
        "examples",
    ];
    let mut silent = Vec::new();
    for file in folders
        .iter()
        .flat_map(|folder| rust_files(&root().join(folder)))
    {
        if !std::fs::read_to_string(&file).unwrap().starts_with("//! ") {
            silent.push(file);
        }
    }
    assert!(silent.is_empty(), "these lack a `//!` line: {silent:#?}");
}

fn assert_one_way(source: &str, root_file: &str, rows: Rows) {
    let source = root().join(source);
    let row_of = |module: &str| rows.iter().position(|row| row.contains(&module));
    let re_exports = re_exports(&parse(&source.join(root_file)));
    let mut upward = Vec::new();
    for file in rust_files(&source) {
        let relative = file.strip_prefix(&source).unwrap().with_extension("");
        if file == source.join(root_file) {
            continue;
        }
        let own = relative.iter().next().unwrap().to_str().unwrap();
        let own_row = row_of(own).unwrap_or_else(|| panic!("add `{own}` to the rows of this test"));

        let mut finder = Finder::new(&file, &source);
        finder.visit_file(&parse(&file));
        for name in finder.used {
            let module = re_exports.get(&name).unwrap_or(&name);
            let row = row_of(module).unwrap_or_else(|| panic!("`crate::{name}` is in no row"));
            // Authors find `Rest` beside the client. The client does not use it.
            let is_only_exported = relative == Path::new("http/mod") && module == "rest";
            if row > own_row && !is_only_exported {
                upward.push(format!("{} uses {module}", relative.display()));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

/// Collects what a file names directly under the crate's root.
struct Finder {
    /// How many `super`s lead from the module being visited to the root.
    depth: usize,
    used: Vec<String>,
}

impl Finder {
    fn new(file: &Path, source: &Path) -> Self {
        let mut depth = file.strip_prefix(source).unwrap().iter().count();
        if file.ends_with("mod.rs") {
            depth -= 1;
        }
        Self {
            depth,
            used: Vec::new(),
        }
    }

    fn note(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|part| *part == "super").count();
        if path[0] == "crate" {
            self.used.extend(path.get(1).cloned());
        } else if supers == self.depth {
            self.used.extend(path.get(supers).cloned());
        }
    }
}

impl Visit<'_> for Finder {
    fn visit_item_use(&mut self, item: &ItemUse) {
        for path in paths(&item.tree) {
            self.note(&path);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let parts: Vec<String> = path
            .segments
            .iter()
            .map(|part| part.ident.to_string())
            .collect();
        self.note(&parts);
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, item);
        self.depth -= 1;
    }
}

/// For each name that the root file re-exports from a module of the crate, that module.
fn re_exports(root_file: &syn::File) -> HashMap<String, String> {
    let mut origins = HashMap::new();
    for item in &root_file.items {
        let Item::Use(item) = item else { continue };
        for path in paths(&item.tree) {
            if path[0] != "ansible_module_derive" {
                origins.insert(path[path.len() - 1].clone(), path[0].clone());
            }
        }
    }
    origins
}

/// `a::{b, c}` gives `[a, b]` and `[a, c]`.
fn paths(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(step) => {
            let mut below = paths(&step.tree);
            for path in &mut below {
                path.insert(0, step.ident.to_string());
            }
            below
        }
        UseTree::Group(group) => group.items.iter().flat_map(paths).collect(),
        UseTree::Name(leaf) => vec![vec![leaf.ident.to_string()]],
        UseTree::Rename(leaf) => vec![vec![leaf.ident.to_string()]],
        UseTree::Glob(_) => vec![vec!["*".to_owned()]],
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "target");
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

fn parse(file: &Path) -> syn::File {
    syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap()
}
