//! The constraints of one level, as `#[module(..)]` attributes.

use ansible_module_core::__private::tool::{Spec, python};

use super::field::Field;
use super::repair::can_take;
use super::writer::Writer;

pub fn attributes(writer: &mut Writer<'_>, spec: &Spec, fields: &[Field], place: &str) -> String {
    let mut constraints = Constraints {
        fields,
        lines: Vec::new(),
    };
    for group in &spec.mutually_exclusive {
        constraints.group("mutually_exclusive", group, 2);
    }
    for group in &spec.required_together {
        constraints.group("required_together", group, 2);
    }
    constraints.required_one_of(spec);
    constraints.required_if(spec);
    constraints.required_by(spec);

    let mut source = String::new();
    for line in constraints.lines {
        match line {
            Line::Setting(setting) => source += &format!("#[module({setting})]\n"),
            Line::Note(note) => source += &writer.finding(place, &note),
        }
    }
    source
}

enum Line {
    Setting(String),
    Note(String),
}

struct Constraints<'a> {
    fields: &'a [Field],
    lines: Vec<Line>,
}

impl<'a> Constraints<'a> {
    fn setting(&mut self, text: String) {
        self.lines.push(Line::Setting(text));
    }

    fn note(&mut self, text: String) {
        self.lines.push(Line::Note(text));
    }

    fn required_one_of(&mut self, spec: &Spec) {
        let mut members = Vec::new();
        for group in &spec.required_one_of {
            members.extend(self.group("required_one_of", group, 1));
        }
        if let Some(field) = members.iter().find(|field| field.option.default.is_some()) {
            let name = &field.option.name;
            self.note(format!(
                "a `required_one_of` can never fail, since `{name}` has a default"
            ));
            self.setting("allow(always_satisfied)".into());
        }
    }

    fn required_if(&mut self, spec: &Spec) {
        for rule in &spec.required_if {
            let Some((key, mut needs)) = self.conditional("required_if", &rule.key, &rule.needs)
            else {
                continue;
            };
            if !can_take(&key.option, &rule.value) {
                self.note(format!(
                    "a `required_if` is left out, since `{}` cannot be {}: {needs}",
                    rule.key,
                    python::repr(&rule.value)
                ));
                continue;
            }
            if rule.any {
                needs = format!("any({needs})");
            }
            let value = key.expression(&rule.value);
            self.setting(format!("required_if({} = {value}, {needs})", key.path));
        }
    }

    fn required_by(&mut self, spec: &Spec) {
        for (key, needs) in &spec.required_by {
            if let Some((key, needs)) = self.conditional("required_by", key, needs) {
                self.setting(format!("required_by({} => {needs})", key.path));
            }
        }
    }

    /// Adds a constraint that is a list of at least `fewest` options, and returns their fields.
    fn group(&mut self, keyword: &str, names: &[String], fewest: usize) -> Vec<&'a Field> {
        let fields = self.resolve(keyword, names);
        let required = fields.iter().filter(|field| field.option.required).count();
        let original = format!("`{keyword}({})`", names.join(", "));
        if fields.len() < fewest {
            self.note(format!(
                "{original} has too few options to mean anything, and is left out"
            ));
        } else if keyword == "mutually_exclusive" && required > 1 {
            self.note(format!(
                "{original} has several required options, so no task could pass; it is left out"
            ));
        } else {
            self.setting(format!("{keyword}({})", paths(&fields)));
        }
        fields
    }

    /// The field of `key`, and the list of those that it needs, unless either is missing.
    fn conditional(
        &mut self,
        keyword: &str,
        key: &str,
        needs: &[String],
    ) -> Option<(&'a Field, String)> {
        let mut names = vec![key.to_owned()];
        names.extend_from_slice(needs);
        let fields = self.resolve(keyword, &names);
        if fields.len() < 2 || !fields[0].has_name(key) {
            self.note(format!(
                "the `{keyword}` on `{key}` requires nothing, and is left out"
            ));
            return None;
        }
        Some((fields[0], paths(&fields[1..])))
    }

    /// The fields with these names, each once. Unknown names are left out.
    fn resolve(&mut self, keyword: &str, names: &[String]) -> Vec<&'a Field> {
        let mut found: Vec<&Field> = Vec::new();
        for name in names {
            let Some(field) = self.fields.iter().find(|field| field.has_name(name)) else {
                self.note(format!("a `{keyword}` named `{name}`, which is no option"));
                continue;
            };
            let own_name = &field.option.name;
            if found.iter().any(|earlier| earlier.path == field.path) {
                self.note(format!("a `{keyword}` named `{own_name}` twice"));
                continue;
            }
            if own_name != name {
                self.note(format!(
                    "a `{keyword}` named the alias `{name}`, and now names `{own_name}`"
                ));
            }
            found.push(field);
        }
        found
    }
}

fn paths(fields: &[&Field]) -> String {
    let paths: Vec<&str> = fields.iter().map(|field| field.path.as_str()).collect();
    paths.join(", ")
}
