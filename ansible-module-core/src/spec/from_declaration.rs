//! A spec from the constants that the derives write down.
//!
//! Flattened structs and the variants of enums become plain options with Python's constraints.

use super::{Condition, EnumRole, OptionSpec, RequiredIf, Spec};
use crate::declaration::{ConstraintDecl, FieldDecl, FieldPath, StructDecl};

impl From<&StructDecl> for Spec {
    fn from(declared: &StructDecl) -> Self {
        let mut spec = Self::default();
        spec.add(declared, &[], true);
        spec
    }
}

/// In these methods, `when` holds the choices of the variants that the declaration stands in,
/// outermost first. Outside any variant it is empty.
impl Spec {
    /// `is_needed` is false for an enum inside an `Option`.
    fn add(&mut self, declared: &StructDecl, when: &[Condition], is_needed: bool) {
        let mut needed_here = Vec::new();
        for field in declared.fields {
            if let Some(inner) = field.flattened() {
                self.add(inner, when, !field.ty.optional);
                continue;
            }
            self.add_option(field, when);
            if field.is_required() {
                needed_here.push(field.name.to_owned());
            }
            self.add_variants(field, when);
        }
        if !needed_here.is_empty() {
            self.require(when, needed_here, false);
        }
        if declared.is_one_of {
            self.add_one_of(declared, when, is_needed);
        }
        for constraint in declared.constraints {
            self.add_constraint(declared, constraint, when);
        }
    }

    fn add_option(&mut self, field: &FieldDecl, when: &[Condition]) {
        // Two variants may declare the same option.
        if self.options.iter().all(|option| option.name != field.name) {
            let mut option = OptionSpec::from(field);
            option.required &= when.is_empty();
            self.options.push(option);
        }
        if let Some(condition) = when.last() {
            let role = EnumRole::InVariant {
                condition: condition.clone(),
                is_needed: field.is_required(),
            };
            self.give_role(field.name, role);
        }
    }

    fn add_variants(&mut self, field: &FieldDecl, when: &[Condition]) {
        for choice in field.ty.choices {
            if let Some(variant) = choice.options {
                let mut inner = when.to_vec();
                inner.push(Condition {
                    key: field.name.to_owned(),
                    value: choice.value.to_value(),
                });
                self.add(variant, &inner, true);
            }
        }
    }

    fn add_one_of(&mut self, declared: &StructDecl, when: &[Condition], is_needed: bool) {
        let names: Vec<String> = declared
            .fields
            .iter()
            .map(|field| field.name.to_owned())
            .collect();
        for name in &names {
            self.give_role(
                name,
                EnumRole::OneOf {
                    names: names.clone(),
                    is_needed,
                },
            );
        }
        if names.len() > 1 {
            push_once(&mut self.mutually_exclusive, names.clone());
        }
        if is_needed {
            self.require_one_of(when, names);
        }
    }

    fn give_role(&mut self, name: &str, role: EnumRole) {
        if let Some(option) = self.options.iter_mut().find(|option| option.name == name) {
            push_once(&mut option.enum_roles, role);
        }
    }

    fn add_constraint(
        &mut self,
        declared: &StructDecl,
        constraint: &ConstraintDecl,
        when: &[Condition],
    ) {
        match constraint {
            ConstraintDecl::MutuallyExclusive(group) => {
                push_once(&mut self.mutually_exclusive, option_names(declared, group));
            }
            ConstraintDecl::RequiredTogether(group) => {
                push_once(&mut self.required_together, option_names(declared, group));
            }
            ConstraintDecl::RequiredOneOf(group) => {
                self.require_one_of(when, option_names(declared, group));
            }
            ConstraintDecl::RequiredBy { key, needs } => {
                let rule = (option_name(declared, key), option_names(declared, needs));
                push_once(&mut self.required_by, rule);
            }
            ConstraintDecl::RequiredIf {
                key,
                value,
                needs,
                any,
            } => {
                let mut conditions = when.to_vec();
                conditions.push(Condition {
                    key: option_name(declared, key),
                    value: value.to_value(),
                });
                self.require(&conditions, option_names(declared, needs), *any);
            }
        }
    }

    fn require_one_of(&mut self, when: &[Condition], names: Vec<String>) {
        if when.is_empty() {
            self.required_one_of.push(names);
        } else {
            self.require(when, names, true);
        }
    }

    /// Without a condition no rule is needed, since each option says for itself that it is required.
    fn require(&mut self, when: &[Condition], needs: Vec<String>, any: bool) {
        if let Some((last, outer)) = when.split_last() {
            self.required_if.push(RequiredIf {
                key: last.key.clone(),
                value: last.value.clone(),
                needs,
                any,
                only_when: outer.to_vec(),
            });
        }
    }
}

fn push_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

fn option_name(declared: &StructDecl, path: &FieldPath) -> String {
    match declared.field(path) {
        Some(field) => field.name.to_owned(),
        None => String::new(),
    }
}

fn option_names(declared: &StructDecl, paths: &[FieldPath]) -> Vec<String> {
    paths
        .iter()
        .map(|path| option_name(declared, path))
        .collect()
}
