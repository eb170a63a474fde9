//! What Galaxy would refuse among a collection's files.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use crate::layout::routing;
use crate::project::is_galaxy_name;
use crate::terminal::megabytes;
use crate::tree::Tree;
use crate::yaml;

const MAX_TARBALL: usize = 20_000_000;
const MAX_PAGE: usize = 512 * 1024;
/// Galaxy takes a folder for a role if it holds one of these.
const ROLE_FOLDERS: [&str; 4] = ["tasks", "vars", "handlers", "meta"];

/// Each problem starts with the path at fault.
pub fn problems(tree: &Tree) -> Vec<String> {
    let mut problems = Vec::new();
    let roles = roles(tree);
    let mut pages = vec!["README.md".to_owned()];
    for role in roles {
        check_name(role, &mut problems);
        let readme = format!("{role}/README.md");
        if !tree.files.contains_key(&readme) {
            problems.push(format!("`{role}` has no README.md"));
        }
        pages.push(readme);
    }
    for (path, file) in &tree.files {
        if is_plugin(path) {
            check_name(path, &mut problems);
        }
        let is_page = pages.contains(path) || is_in_docs(path);
        if is_page && file.content.len() > MAX_PAGE {
            problems.push(format!("`{path}` is larger than 512 KiB"));
        }
    }
    if !has_valid_requires_ansible(tree) {
        problems.push(format!(
            "`{}` needs a range such as \">=2.16.0\" for `requires_ansible`",
            routing::PATH
        ));
    }
    problems
}

pub fn size_problem(tree: &Tree, tarball: &[u8], target_count: usize) -> Option<String> {
    if tarball.len() <= MAX_TARBALL {
        return None;
    }
    let mut files: Vec<_> = tree.files.iter().collect();
    files.sort_by_key(|(_, file)| Reverse(file.content.len()));

    let mut problem = "the tarball is above 20 MB; ".to_owned();
    if target_count > 1 {
        problem += "each target adds an executable, and ";
    }
    problem += "its largest files are:";
    for (path, file) in files.iter().take(3) {
        problem += &format!("\n    {:>9}  {path}", megabytes(file.content.len()));
    }
    Some(problem)
}

/// The folder of each role, at whatever depth.
fn roles(tree: &Tree) -> BTreeSet<&str> {
    let mut roles: BTreeSet<&str> = BTreeSet::new();
    for path in tree.files.keys() {
        if !path.starts_with("roles/") {
            continue;
        }
        let mut ends = Vec::new();
        for folder in ROLE_FOLDERS {
            ends.extend(path.find(&format!("/{folder}/")));
        }
        if let Some(end) = ends.into_iter().min() {
            roles.insert(&path[..end]);
        }
    }
    // A folder inside a role, such as `molecule/default`, is no role of its own.
    let all = roles.clone();
    roles.retain(|role| {
        !all.iter()
            .any(|outer| role.starts_with(&format!("{outer}/")))
    });
    roles
}

fn is_plugin(path: &str) -> bool {
    let is_code = path.ends_with(".py") || path.ends_with(".ps1");
    let is_unlisted = path.starts_with("plugins/plugin_utils/") || path.ends_with("/__init__.py");
    path.starts_with("plugins/") && is_code && !is_unlisted
}

fn is_in_docs(path: &str) -> bool {
    Path::new(path).parent() == Some(Path::new("docs")) && path.ends_with(".md")
}

fn check_name(path: &str, problems: &mut Vec<String>) {
    let mut name = path.rsplit('/').next().unwrap_or(path);
    if is_plugin(path) {
        name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    }
    // One underscore in front marks a private or a deprecated plugin.
    if !is_galaxy_name(name.strip_prefix('_').unwrap_or(name)) {
        problems.push(format!(
            "`{path}` needs a name of lower-case letters, digits and single underscores"
        ));
    }
}

/// The author's own value replaces the generated one.
fn has_valid_requires_ansible(tree: &Tree) -> bool {
    let text = String::from_utf8_lossy(&tree.files[routing::PATH].content);
    let documents = yaml::documents(&text).unwrap_or_default();
    let Some(range) = documents[0]["requires_ansible"].as_str() else {
        return false;
    };
    range.split(',').all(|bound| {
        let bound = bound.trim();
        let version = bound.trim_start_matches(['<', '>', '=', '!', '~']);
        let operator = &bound[..bound.len() - version.len()];
        let has_operator = matches!(
            operator,
            "==" | "===" | "!=" | "<" | "<=" | ">" | ">=" | "~="
        );
        has_operator
            && version
                .trim()
                .starts_with(|first: char| first.is_ascii_digit())
    })
}
