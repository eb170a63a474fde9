//! The constraints of one level, as `#[module(..)]` attributes.

use ansible_module_core::__private::tool::python;

use super::options::{Field, Level};
use super::{Writer, repair};

struct Constraints<'a> {
    fields: &'a [Field],
    /// Attributes, and as `Err` the notes that go before them.
    lines: Vec<Result<String, String>>,
}

impl Writer<'_> {
    pub fn constraints(&mut self, level: &Level<'_>, fields: &[Field]) -> String {
        let spec = level.spec;
        let mut all = Constraints {
            fields,
            lines: Vec::new(),
        };
        spec.mutually_exclusive
            .iter()
            .for_each(|group| drop(all.group("mutually_exclusive", group, 2)));
        spec.required_together
            .iter()
            .for_each(|group| drop(all.group("required_together", group, 2)));
        let one_of = Vec::from_iter(
            spec.required_one_of
                .iter()
                .flat_map(|group| all.group("required_one_of", group, 1)),
        );
        if let Some(Field { option, .. }) =
            one_of.iter().find(|field| field.option.default.is_some())
        {
            all.note(format!(
                "a `required_one_of` can never fail, since `{}` has a default",
                option.name
            ));
            all.lines.push(Ok("allow(always_satisfied)".into()));
        }
        for rule in &spec.required_if {
            let Some((key, needs)) = all.conditional("required_if", &rule.key, &rule.needs) else {
                continue;
            };
            if repair::can_take(&key.option, &rule.value) {
                let needs = if rule.any {
                    format!("any({needs})")
                } else {
                    needs
                };
                all.lines.push(Ok(format!(
                    "required_if({} = {}, {needs})",
                    key.path,
                    key.expression(&rule.value)
                )));
            } else {
                all.note(format!(
                    "a `required_if` is left out, since `{}` cannot be {}: {needs}",
                    rule.key,
                    python::repr(&rule.value)
                ));
            }
        }
        for (key, needs) in &spec.required_by {
            let line = all
                .conditional("required_by", key, needs)
                .map(|(key, needs)| format!("required_by({} => {needs})", key.path));
            all.lines.extend(line.map(Ok));
        }
        let place = level.place.trim_end_matches('.');
        all.lines
            .into_iter()
            .map(|line| {
                line.map_or_else(
                    |note| self.finding(place, &note),
                    |line| format!("#[module({line})]\n"),
                )
            })
            .collect()
    }
}

impl<'a> Constraints<'a> {
    fn note(&mut self, text: String) {
        self.lines.push(Err(text));
    }

    fn resolve<'n>(
        &mut self,
        keyword: &str,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Vec<&'a Field> {
        let mut found: Vec<&Field> = Vec::new();
        for name in names {
            match self
                .fields
                .iter()
                .find(|field| field.option.names().any(|own| own == name))
            {
                None => self.note(format!("a `{keyword}` named `{name}`, which is no option")),
                Some(field) if found.iter().any(|earlier| earlier.path == field.path) => {
                    self.note(format!("a `{keyword}` named `{}` twice", field.option.name));
                }
                Some(field) => {
                    if field.option.name != *name {
                        self.note(format!(
                            "a `{keyword}` named the alias `{name}`, and now names `{}`",
                            field.option.name
                        ));
                    }
                    found.push(field);
                }
            }
        }
        found
    }

    fn group(&mut self, keyword: &str, names: &[String], fewest: usize) -> Vec<&'a Field> {
        let fields = self.resolve(keyword, names);
        let required = fields.iter().filter(|field| field.option.required).count();
        if fields.len() < fewest {
            self.note(format!(
                "`{keyword}({})` has too few options to mean anything, and is left out",
                names.join(", ")
            ));
        } else if keyword == "mutually_exclusive" && required > 1 {
            self.note(format!(
                "`{keyword}({})` has several required options, so no task could pass; it is left out",
                names.join(", ")
            ));
        } else {
            self.lines
                .push(Ok(format!("{keyword}({})", paths(&fields))));
        }
        fields
    }

    fn conditional(
        &mut self,
        keyword: &str,
        key: &String,
        needs: &[String],
    ) -> Option<(&'a Field, String)> {
        match self.resolve(keyword, [key].into_iter().chain(needs))[..] {
            [first, ref rest @ ..]
                if !rest.is_empty() && first.option.names().any(|name| name == key) =>
            {
                Some((first, paths(rest)))
            }
            _ => {
                self.note(format!(
                    "the `{keyword}` on `{key}` requires nothing, and is left out"
                ));
                None
            }
        }
    }
}

fn paths(fields: &[&Field]) -> String {
    Vec::from_iter(fields.iter().map(|field| field.path.as_str())).join(", ")
}
