use super::{OptionSpec, Removal, RequiredIf, Spec};
use crate::declaration::{ConstraintDecl, FieldDecl, FieldPath, Literal, RemovalDecl, StructDecl};

impl From<&StructDecl> for Spec {
    fn from(declared: &StructDecl) -> Self {
        let mut spec = Self::default();
        spec.add(declared);
        spec
    }
}

impl Spec {
    fn add(&mut self, declared: &StructDecl) {
        for field in declared.fields {
            match field.flattened() {
                Some(inner) => self.add(inner),
                None => self.options.push(field.into()),
            }
        }
        let name = |path: &FieldPath| {
            declared
                .field(path)
                .map_or("", |field| field.name)
                .to_owned()
        };
        let names = |paths: &[FieldPath]| paths.iter().map(name).collect();
        for constraint in declared.constraints {
            match constraint {
                ConstraintDecl::MutuallyExclusive(group) => {
                    self.mutually_exclusive.push(names(group))
                }
                ConstraintDecl::RequiredTogether(group) => {
                    self.required_together.push(names(group))
                }
                ConstraintDecl::RequiredOneOf(group) => self.required_one_of.push(names(group)),
                ConstraintDecl::RequiredBy { key, needs } => {
                    self.required_by.push((name(key), names(needs)))
                }
                ConstraintDecl::RequiredIf {
                    key,
                    value,
                    needs,
                    any,
                } => self.required_if.push(RequiredIf {
                    key: name(key),
                    value: value.to_value(),
                    needs: names(needs),
                    any: *any,
                }),
            }
        }
    }
}

impl From<&FieldDecl> for OptionSpec {
    fn from(field: &FieldDecl) -> Self {
        let strings = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
        let innermost = field.ty.innermost();
        Self {
            name: field.name.into(),
            doc: field.doc.into(),
            kinds: std::iter::successors(Some(&field.ty), |ty| ty.item)
                .map(|ty| ty.kind)
                .collect(),
            choices: innermost
                .choices
                .iter()
                .map(|choice| (choice.value.to_value(), choice.doc.into()))
                .collect(),
            suboptions: innermost.options.map(Into::into),
            content: innermost.content,
            required: field.is_required(),
            default: field.default.map(Literal::to_value),
            apply_defaults: field.apply_defaults,
            aliases: field
                .aliases
                .iter()
                .map(|(alias, _)| (*alias).into())
                .collect(),
            deprecated_aliases: (field.aliases.iter())
                .filter_map(|(alias, removal)| Some(((*alias).into(), (*removal)?.into())))
                .collect(),
            env: strings(field.env),
            vars: strings(field.vars),
            ini: field
                .ini
                .iter()
                .map(|(section, key)| ((*section).into(), (*key).into()))
                .collect(),
            fallback: field.fallback,
            no_log: if field.is_secret() {
                Some(true)
            } else {
                field.no_log
            },
            removal: field.removal.map(Into::into),
            version_added: field.version_added.map(Into::into),
            context: field.context.map(Literal::to_value),
        }
    }
}

impl From<RemovalDecl> for Removal {
    fn from(removal: RemovalDecl) -> Self {
        Self {
            version: removal.version.map(Into::into),
            date: removal.date.map(Into::into),
            collection: removal.collection.map(Into::into),
        }
    }
}
