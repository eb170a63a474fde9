//! What Galaxy would refuse in the manifest's fields.

use cargo_metadata::semver::Version;

use super::licenses;
use crate::project::{Project, is_galaxy_name};

const MAX_NAME: usize = 64;
const MAX_TAGS: usize = 20;
const MAX_LICENSE: usize = 32;
const MAX_VERSION: usize = 128;
const MAX_URL: usize = 2000;

/// Each problem starts with its key in `Cargo.toml`.
pub fn problems(project: &Project) -> Vec<String> {
    let mut problems = Vec::new();
    let repository = project.package.repository.as_deref().unwrap_or_default();
    if repository.is_empty() {
        problems.push("`package.repository` is not set".to_owned());
    }
    check_license(project, &mut problems);
    check_lengths(project, &mut problems);
    check_tags(&project.settings.tags, &mut problems);
    check_dependencies(project, &mut problems);
    problems
}

fn check_license(project: &Project, problems: &mut Vec<String>) {
    let identifiers = super::license_list(project);
    if identifiers.is_empty() && project.package.license_file.is_none() {
        problems.push("`package.license` is not set, and nor is `license-file`".to_owned());
    }
    for identifier in identifiers {
        if !licenses::is_known(&identifier) || identifier.len() > MAX_LICENSE {
            problems.push(format!(
                "`package.license` has `{identifier}`, which is not on Galaxy's list of SPDX \
                 identifiers; name another, or use `license-file` in its place"
            ));
        }
    }
}

fn check_lengths(project: &Project, problems: &mut Vec<String>) {
    let mut check = |key: &str, text: &str, limit: usize| {
        if text.chars().count() > limit {
            problems.push(format!(
                "`package.{key}` has `{text}`, which is longer than {limit} characters"
            ));
        }
    };
    let (package, settings) = (&project.package, &project.settings);
    check("version", &package.version.to_string(), MAX_VERSION);
    for author in super::authors(project) {
        check("authors", &author, MAX_NAME);
    }
    let links = [
        ("repository", &package.repository),
        ("documentation", &package.documentation),
        ("homepage", &package.homepage),
    ];
    for (key, url) in links {
        check(key, url.as_deref().unwrap_or(""), MAX_URL);
    }
    check("metadata.ansible.namespace", &settings.namespace, MAX_NAME);
    check("metadata.ansible.name", &settings.name, MAX_NAME);
    for tag in &settings.tags {
        check("metadata.ansible.tags", tag, MAX_NAME);
    }
}

fn check_tags(tags: &[String], problems: &mut Vec<String>) {
    let key = "`package.metadata.ansible.tags`";
    if tags.len() > MAX_TAGS {
        problems.push(format!("{key} has more than {MAX_TAGS} tags"));
    }
    for tag in tags {
        if !is_galaxy_name(tag) {
            problems.push(format!(
                "{key} has `{tag}`; write lower-case letters, digits and single underscores, \
                 starting with a letter"
            ));
        }
    }
}

fn check_dependencies(project: &Project, problems: &mut Vec<String>) {
    let key = "`package.metadata.ansible.dependencies`";
    for (collection, range) in super::dependencies(project) {
        let (namespace, name) = collection.split_once('.').unwrap_or_default();
        if !is_galaxy_name(namespace) || !is_galaxy_name(name) {
            problems.push(format!(
                "{key} has `{collection}`, which is not NAMESPACE.NAME"
            ));
        }
        if collection == project.collection() {
            problems.push(format!("{key} has the collection itself"));
        }
        if !range.split(',').all(is_version_bound) {
            problems.push(format!(
                "{key} has `{range}` for {collection}; write a range such as `>=1.5.0,<3.0.0` or `*`"
            ));
        }
    }
}

fn is_version_bound(bound: &str) -> bool {
    let version = bound.trim_start_matches(['<', '>', '=', '!', '^', '~']);
    let operator = &bound[..bound.len() - version.len()];
    let is_equality = matches!(operator, "" | "=" | "==");
    if !is_equality && !matches!(operator, "!=" | "<" | "<=" | ">" | ">=" | "^" | "~" | "~=") {
        return false;
    }
    if let Ok(full) = Version::parse(version) {
        return full.build.is_empty() || is_equality || operator == "!=";
    }
    if version.starts_with('*') && !is_equality && operator != ">=" {
        return false;
    }
    // A partial version, such as `1.5` or `1.*`.
    let parts: Vec<&str> = version.split('.').collect();
    parts.len() <= 3 && parts.iter().all(|part| *part == "*" || is_number(part))
}

fn is_number(text: &str) -> bool {
    text.parse::<u64>()
        .is_ok_and(|number| number.to_string() == text)
}
