//! `cargo ansible port`: adds Rust declarations of Python modules to the crate.

use std::collections::BTreeSet;
use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use ansible_module_core::command::Command;
use ansible_module_core::{Error, ErrorContext, Result, Value};
use cargo_metadata::DependencyKind;

use crate::cli::Port;
use crate::port::capture::Importer;
use crate::port::{self, Ported, main_file};
use crate::project::Project;
use crate::terminal::{status, warning};
use crate::tree::{File, owner};
use crate::yaml;

const LIBRARY: &str = "ansible-module-core";

/// A Python module's spec and documentation.
struct Original {
    /// The words that name it in a message.
    label: String,
    captured: Value,
}

/// Everything is prepared first, so that an error leaves the crate as it was.
pub fn port(options: &Port) -> Result<()> {
    let project = Project::load(options.manifest.manifest_path.as_deref())?;
    let main_path = project.binary.src_path.as_std_path();
    let old_main = std::fs::read_to_string(main_path)
        .with_context(|| format!("cannot read {}", main_path.display()))?;
    let originals = match &options.specs {
        Some(path) => read_specs(path)?,
        None => import_modules(&project, options)?,
    };

    let mut main = old_main.clone();
    let mut files = Vec::new();
    for Original { label, captured } in originals {
        let module =
            port::port(&project, &captured).with_context(|| format!("cannot port {label}"))?;
        let path = main_path.with_file_name(format!("{}.rs", module.file_stem));
        for candidate in [&path, &path.with_extension("").join("mod.rs")] {
            if candidate.symlink_metadata().is_ok() {
                return Err(Error::msg(format!(
                    "cannot port {label}: {} already exists",
                    candidate.display()
                )));
            }
        }
        main = main_file::add(&main, &module.file_stem, &module.struct_name)
            .with_context(|| format!("cannot list {label} in {}", main_path.display()))?;
        files.push((path, module));
    }
    let was_formatted = port::format(&project, &old_main).is_ok_and(|text| text == old_main);
    if was_formatted {
        main = port::format(&project, &main)?;
    }

    write_all_or_nothing(&files, main_path, main)?;
    enable_features(&project, &files);
    report(&project, &files);
    Ok(())
}

fn read_specs(path: &Path) -> Result<Vec<Original>> {
    let mut originals = Vec::new();
    for (index, line) in yaml::read_text(path)?.lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let label = format!("line {} of {}", index + 1, path.display());
        let captured = line
            .parse()
            .with_context(|| format!("cannot read {label}"))?;
        originals.push(Original { label, captured });
    }
    if originals.is_empty() {
        return Err(Error::msg(format!("{} is empty", path.display())));
    }
    Ok(originals)
}

fn import_modules(project: &Project, options: &Port) -> Result<Vec<Original>> {
    let importer = Importer::new(options.import.python.as_deref(), options.import.timeout)?;
    let mut originals = Vec::new();
    for source in &options.modules {
        let file = own_module(project, source).map(|path| path.display().to_string());
        let captured = importer
            .capture(file.as_ref().unwrap_or(source))
            .with_context(|| format!("cannot port {source}"))?;
        originals.push(Original {
            label: source.clone(),
            captured,
        });
    }
    Ok(originals)
}

/// The file of an existing collection's own module, which need not be installed.
fn own_module(project: &Project, source: &str) -> Option<PathBuf> {
    let prefix = format!("{}.", project.collection());
    let path = project
        .existing
        .as_ref()?
        .python_module(source.strip_prefix(&prefix).unwrap_or(source));
    path.exists().then_some(path)
}

fn write_all_or_nothing(files: &[(PathBuf, Ported)], main_path: &Path, main: String) -> Result<()> {
    let mut created = Vec::new();
    let write_all = || -> Result<()> {
        for (path, module) in files {
            let mut file = std::fs::File::create_new(path)
                .with_context(|| format!("cannot create {}", path.display()))?;
            created.push(path);
            owner::keep(path, main_path);
            file.write_all(module.source.as_bytes())?;
        }
        File::plain(main).write(&main_path.canonicalize()?)
    };
    let outcome = write_all();
    if outcome.is_err() {
        for path in created {
            // The first error is the one to report.
            let _ = std::fs::remove_file(path);
        }
    }
    outcome
}

fn report(project: &Project, files: &[(PathBuf, Ported)]) {
    for (path, module) in files {
        let path = path.strip_prefix(&project.folder).unwrap_or(path);
        status("Ported", format!("{} to {}", module.name, path.display()));
        for finding in &module.findings {
            warning(format!("{}: {finding}", module.name));
        }
    }
    status(
        "Next",
        "write each `run`, and review the comments that start with PORT",
    );
    if files.iter().any(|(_, module)| module.has_foreign_text) {
        status(
            "Licence",
            "the ported text keeps the original's licence, which for most modules is GPL-3.0-or-later",
        );
    }
}

/// Has Cargo add the features that the new files need. They are written, so a failure only warns.
fn enable_features(project: &Project, files: &[(PathBuf, Ported)]) {
    let mut missing: BTreeSet<&str> = BTreeSet::new();
    for (_, module) in files {
        missing.extend(&module.features);
    }
    missing.retain(|feature| !has_feature(project, feature));

    for feature in missing {
        let cargo_add = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .args(["add", LIBRARY, "--features", feature, "--manifest-path"])
            .arg(project.package.manifest_path.as_std_path());
        let what = format!("the feature \"{feature}\" of {LIBRARY}");
        match cargo_add.query() {
            Ok(_) => status("Enabled", what),
            Err(error) => warning(format!(
                "cannot enable {what}; add it in Cargo.toml: {error}"
            )),
        }
    }
}

fn has_feature(project: &Project, wanted: &str) -> bool {
    let dependencies = &project.package.dependencies;
    dependencies
        .iter()
        .filter(|dependency| {
            dependency.name == LIBRARY && dependency.kind == DependencyKind::Normal
        })
        .flat_map(|dependency| &dependency.features)
        // `http` includes `files`.
        .any(|feature| feature == wanted || feature == "http")
}
