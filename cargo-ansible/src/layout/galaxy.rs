//! What Galaxy is told about the collection, from the crate's manifest.

use ansible_module_core::{Dict, Value};

use crate::project::Project;

/// The `collection_info` of `MANIFEST.json`. Without its nulls, it is `galaxy.yml`.
pub fn info(project: &Project) -> Dict {
    let package = &project.package;
    let settings = &project.settings;

    let mut authors = package.authors.clone();
    if authors.is_empty() {
        authors.push(format!("The {} authors", project.collection()));
    }
    let mut tags = settings.tags.clone();
    if tags.is_empty() {
        tags.push("tools".into());
    }
    let (licenses, license_file) = match &package.license {
        Some(expression) => (licenses(expression), None),
        None => (Vec::new(), package.license_file.as_ref()),
    };
    let dependencies: Dict = settings.dependencies.iter().collect();

    Dict::new()
        .with("namespace", &settings.namespace)
        .with("name", &settings.name)
        .with("version", package.version.to_string())
        .with("readme", "README.md")
        .with("authors", authors)
        .with("description", package.description.as_ref())
        .with("license", licenses)
        .with("license_file", license_file.map(|path| path.as_str()))
        .with("tags", tags)
        .with("dependencies", dependencies)
        .with("repository", package.repository.as_ref())
        .with("documentation", package.documentation.as_ref())
        .with("homepage", package.homepage.as_ref())
        .with("issues", Value::Null)
}

/// Galaxy takes a list of licences, not an expression.
fn licenses(expression: &str) -> Vec<&str> {
    expression
        .split([' ', '(', ')', '/'])
        .filter(|word| !matches!(*word, "" | "OR" | "AND" | "WITH"))
        .filter(|word| !word.ends_with("-exception"))
        .collect()
}
