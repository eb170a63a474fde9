//! What the executable says about itself, to a person and to `cargo ansible`.

use std::path::Path;

use super::registry::{Entry, Registry};
use crate::spec::Spec;
use crate::spec::declaration::StructDecl;
use crate::types::content;
use crate::validate::{Rules, validate};
use crate::{Dict, Value, docs};

/// Raised when `cargo ansible` could no longer read a description, or its Python no longer drive the executable.
pub const PROTOCOL: i64 = 1;

pub fn usage(registry: &Registry, program: &Path) -> String {
    let (name, version, program) = (
        registry.package.name,
        registry.package.version,
        program.display(),
    );
    let entry = |plugin: &Entry| {
        format!(
            "  {:7}{:24} {}\n",
            plugin.kind,
            plugin.name(),
            docs::summary(plugin.declared.doc)
        )
    };
    let plugins = String::from_iter(registry.plugins().map(entry));
    let example = registry.modules().first().map_or("NAME", |(name, _)| name);
    format!(
        "{name} {version} holds Ansible plugins, and is normally started by Ansible.\n\n{plugins}\n\
         To run a module by hand, give its arguments as a JSON object, in a file or on stdin:\n\n  \
         {program} --module {example} arguments.json\n  \
         echo '{{\"_ansible_check_mode\": true}}' | {program} --module {example} -\n\n\
         In the source folder, `cargo ansible run` and `cargo ansible doc` are more convenient."
    )
}

pub fn description(registry: &Registry) -> Dict {
    let describe = |plugin: &Entry| {
        let spec = Spec::from(plugin.declared);
        let mut python = spec.to_python();
        python.insert_some(
            "supports_check_mode",
            plugin.declared.check_mode.then_some(true),
        );
        Dict::new()
            .with("kind", plugin.kind)
            .with("name", plugin.name())
            .with("docs", docs::sections(plugin, &registry.package))
            .with("spec", python)
            .with("controller_files", content::outline(&spec))
            .with("problems", problems(plugin, &spec))
    };
    Dict::new().with("protocol", PROTOCOL).with(
        "plugins",
        Value::from_iter(registry.plugins().map(describe)),
    )
}

/// Mistakes that only running code can see.
fn problems(plugin: &Entry, spec: &Spec) -> Vec<String> {
    let mut problems = refused_defaults(plugin.declared);
    if plugin.kind != "lookup"
        && spec.any(|option| !option.vars.is_empty() || !option.ini.is_empty())
    {
        problems.push("`var` and `ini` are sources for the options of a lookup only".into());
    }
    problems
}

fn refused_defaults(declared: &StructDecl) -> Vec<String> {
    let mut problems = Vec::new();
    for field in declared.fields {
        if let Some(inner) = field.ty.innermost().options {
            problems.extend(refused_defaults(inner));
        } else if field.default.is_some() {
            let alone = validate(
                &Spec {
                    options: vec![field.into()],
                    ..Spec::default()
                },
                Dict::new(),
                Rules::EXAMPLE,
            );
            let error = alone
                .error
                .or_else(|| (field.refuses)(alone.params[field.name].clone()));
            problems.extend(
                error.map(|error| format!("the default of `{}` is refused: {error}", field.name)),
            );
        }
    }
    problems
}
