//! Finding the option, choice or variable that a name in a doc comment refers to.

use crate::declaration::Kind;
use crate::spec::{OptionSpec, Spec};
use crate::value::python;

/// What a name in backticks can refer to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The plugin's top-level options.
    pub root: &'a Spec,
    /// The level of the option that is being described.
    pub level: &'a Spec,
    /// The way to that level, such as `rules[].`.
    pub prefix: &'a str,
    /// The option that is being described, if any.
    pub option: Option<&'a OptionSpec>,
}

impl<'a> Scope<'a> {
    /// The scope of the plugin's own doc comment.
    pub fn top(spec: &'a Spec) -> Self {
        Self {
            root: spec,
            level: spec,
            prefix: "",
            option: None,
        }
    }

    /// Whether this is a choice of the option that is being described.
    pub fn is_choice(&self, text: &str) -> bool {
        let Some(option) = self.option else {
            return false;
        };
        option
            .choice_values()
            .any(|choice| python::to_text(choice) == text)
    }

    /// Whether an option at this level falls back on this environment variable.
    pub fn is_variable(&self, text: &str) -> bool {
        let mut variables = self.level.options.iter().flat_map(|option| &option.env);
        variables.any(|name| name == text)
    }

    /// The full path of the option with this dotted name, at this level or from the top.
    pub fn resolve(&self, name: &str) -> Option<String> {
        match path_in(self.level, name) {
            Some(path) => Some(format!("{}{path}", self.prefix)),
            None => path_in(self.root, name),
        }
    }
}

fn path_in(spec: &Spec, dotted_name: &str) -> Option<String> {
    match dotted_name.split_once('.') {
        Some((first, rest)) => {
            let parent = spec.option(without_index(first))?;
            let below = path_in(parent.documented_options()?, rest)?;
            Some(format!("{}.{below}", path_part(parent)))
        }
        None => {
            let name = without_index(dotted_name);
            if spec.option(name).is_some() {
                Some(name.to_owned())
            } else {
                None
            }
        }
    }
}

/// `rules` for `rules[0]`.
fn without_index(part: &str) -> &str {
    match part.split_once('[') {
        Some((name, _)) => name,
        None => part,
    }
}

/// An option's name as it leads to a suboption in `O(..)`.
pub fn path_part(option: &OptionSpec) -> String {
    if option.kinds[0] == Kind::List {
        format!("{}[]", option.name)
    } else {
        option.name.clone()
    }
}
