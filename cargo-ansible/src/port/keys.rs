//! The documented keys of a free-form option, as a spec that only documents.

use ansible_module_core::__private::tool::{
    Kind, OptionSpec, Spec, looks_like_credential, spec_from_python,
};
use ansible_module_core::{Dict, Value};

use super::differences::choice_values;
use super::repair;

/// Gives each free-form option, at any depth, the keys that `docs` has as its suboptions.
pub fn attach(level: &mut Spec, docs: &Value) -> Result<(), String> {
    for option in &mut level.options {
        let inner_docs = &docs[option.name.as_str()]["suboptions"];
        if let Some(documented) = inner_docs.as_dict()
            && !documented.is_empty()
            && is_free_form(option)
        {
            let mut raw = Dict::new()
                .with("argument_spec", argument_spec(documented))
                .into();
            // What this changes is reported later, as a difference from the documentation.
            repair::remove_inexpressible(&mut raw, inner_docs);
            option.documented_keys = Some(spec_from_python(&raw)?);
        }
        if let Some(inner) = option
            .suboptions
            .as_mut()
            .or(option.documented_keys.as_mut())
        {
            attach(inner, inner_docs)?;
        }
    }
    Ok(())
}

/// The options inside this one, whether they are validated or only documented.
pub fn inner_level(option: &OptionSpec) -> Option<&Spec> {
    option
        .suboptions
        .as_ref()
        .or(option.documented_keys.as_ref())
}

fn is_free_form(option: &OptionSpec) -> bool {
    let takes_mappings = matches!(
        option.kinds.last(),
        Some(Kind::Dict | Kind::Raw | Kind::List)
    );
    takes_mappings && option.suboptions.is_none() && option.choices.is_empty()
}

/// The `argument_spec` that would have these documented `suboptions`.
fn argument_spec(suboptions: &Dict) -> Dict {
    let mut options = Dict::new();
    for (name, docs) in suboptions.iter() {
        let mut option = Dict::new();
        for key in ["type", "elements", "required", "default", "aliases"] {
            option.insert(key, docs[key].clone());
        }
        option.insert("choices", choice_values(&docs["choices"]));

        // Nothing validates these keys, so only the option that holds them can be a secret.
        let aliases = docs["aliases"].as_list().unwrap_or_default();
        let mut names = aliases.iter().filter_map(Value::as_str).chain([name]);
        if names.any(looks_like_credential) {
            option.insert("no_log", false);
        }

        let is_dict = |key: &str| docs[key].as_str() == Some("dict");
        if let Some(inner) = docs["suboptions"].as_dict()
            && (is_dict("type") || is_dict("elements"))
        {
            option.insert("options", argument_spec(inner));
        }
        options.insert(name, option);
    }
    options
}
