use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ansible_module_core::{Error, ErrorContext, Result, Value};

use crate::cli::Port;
use crate::output::{File, install};
use crate::port::{self, Ported, capture, main_file};
use crate::project::Project;
use crate::terminal::{status, warning};

/// Everything is prepared first, so that an error leaves the crate as it was.
pub fn port(options: &Port) -> Result<()> {
    let project = Project::load(&options.manifest)?;
    let main_path = project.binary.src_path.as_std_path();
    let old_main = std::fs::read_to_string(main_path)
        .with_context(|| format!("cannot read {}", main_path.display()))?;
    let mut main = old_main.clone();
    let mut files = Vec::new();
    for (label, captured) in captured(options)? {
        let module =
            port::port(&project, &captured).with_context(|| format!("cannot port {label}"))?;
        let path = main_path.with_file_name(format!("{}.rs", module.file_stem));
        if let Some(taken) = [path.clone(), path.with_extension("").join("mod.rs")]
            .iter()
            .find(|path| path.symlink_metadata().is_ok())
        {
            return Err(Error::msg(format!(
                "cannot port {label}: {} already exists",
                taken.display()
            )));
        }
        main = main_file::add(&main, &module)
            .with_context(|| format!("cannot list {label} in {}", main_path.display()))?;
        files.push((path, module));
    }
    if port::format(&project, &old_main).is_ok_and(|formatted| formatted == old_main) {
        main = port::format(&project, &main)?;
    }
    write(&files, main_path, main)?;
    for (path, module) in &files {
        status(
            "Ported",
            format!(
                "{} to {}",
                module.name,
                path.strip_prefix(&project.folder).unwrap_or(path).display()
            ),
        );
        module
            .findings
            .iter()
            .for_each(|finding| warning(format!("{}: {finding}", module.name)));
    }
    let has_files = project
        .package
        .dependencies
        .iter()
        .flat_map(|core| &core.features)
        .any(|name| name == "files" || name == "http");
    if !has_files
        && files
            .iter()
            .any(|(_, module)| module.source.contains("files::FileOptions"))
    {
        warning(
            "the common file options need the feature \"files\" of ansible-module-core; add it in Cargo.toml",
        );
    }
    status(
        "Next",
        "write each `run`, and review the comments that start with PORT",
    );
    status(
        "Licence",
        "the ported text keeps the original's licence, which for most modules is GPL-3.0-or-later",
    );
    Ok(())
}

/// Each module's spec, after the words that name it in a message.
fn captured(options: &Port) -> Result<Vec<(String, Value)>> {
    if let Some(path) = &options.specs {
        let text = crate::yaml::read_text(path)?;
        let read = |(line, number): (&str, usize)| {
            let label = format!("line {number} of {}", path.display());
            line.parse()
                .with_context(|| format!("cannot read {label}"))
                .map(|spec| (label.clone(), spec))
        };
        let specs: Vec<_> = text
            .lines()
            .zip(1..)
            .filter(|(line, _)| !line.trim().is_empty())
            .map(read)
            .collect::<Result<_>>()?;
        return (!specs.is_empty())
            .then_some(specs)
            .with_context(|| format!("{} is empty", path.display()));
    }
    let python = options
        .python
        .clone()
        .map_or_else(capture::default_python, Ok)?;
    let import = |source: &String| {
        let spec = capture::capture(&python, source, Duration::from_secs(options.timeout));
        Ok((
            source.clone(),
            spec.with_context(|| format!("cannot port {source}"))?,
        ))
    };
    options.modules.iter().map(import).collect()
}

fn write(files: &[(PathBuf, Ported)], main_path: &Path, main: String) -> Result<()> {
    let mut created = Vec::new();
    let write_all = || -> Result<()> {
        for (path, module) in files {
            let mut file = std::fs::File::create_new(path)
                .with_context(|| format!("cannot create {}", path.display()))?;
            created.push(path);
            file.write_all(module.source.as_bytes())?;
        }
        install::write(
            &main_path.canonicalize()?,
            &File {
                content: main.into(),
                executable: false,
            },
        )
    };
    write_all().inspect_err(|_| {
        created
            .iter()
            .for_each(|path| drop(std::fs::remove_file(path)))
    })
}
