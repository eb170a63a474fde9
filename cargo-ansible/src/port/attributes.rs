//! What a module supports, from the `attributes` of its documentation.

use ansible_module_core::Value;

use super::prose::{one_line, texts};
use super::writer::Writer;

/// How far the port supports check mode or diffs.
#[derive(Clone, PartialEq)]
enum Support {
    Full,
    /// With the details.
    Partial(String),
    None,
    NotApplicable,
}

impl Support {
    fn documented(attribute: &Value) -> Option<Self> {
        match attribute["support"].as_str()? {
            "full" => Some(Self::Full),
            "partial" if details(attribute).is_empty() => {
                Some(Self::Partial("TODO: say what is supported.".into()))
            }
            "partial" => Some(Self::Partial(details(attribute))),
            "none" => Some(Self::None),
            "N/A" => Some(Self::NotApplicable),
            _ => None,
        }
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Partial(_) => "partial",
            Self::None => "none",
            Self::NotApplicable => "N/A",
        }
    }
}

/// The port's support for check mode and for diffs.
pub struct Modes {
    check: Support,
    diff: Support,
}

impl Modes {
    /// The code decides whether there is a check mode, and the documentation all the rest.
    pub fn new(module: &str, supports_check_mode: bool, attributes: &Value) -> Self {
        let check = match Support::documented(&attributes["check_mode"]) {
            _ if !supports_check_mode => Support::None,
            Some(Support::Partial(details)) => Support::Partial(details),
            _ => Support::Full,
        };
        // By Ansible's convention, a module with such a name changes nothing.
        let only_reads = module.ends_with("_info") || module.ends_with("_facts");
        let diff = match Support::documented(&attributes["diff_mode"]) {
            Some(Support::NotApplicable) if only_reads && check == Support::Full => {
                Support::NotApplicable
            }
            Some(Support::NotApplicable) => Support::None,
            Some(documented) => documented,
            None => Support::Full,
        };
        Self { check, diff }
    }
}

impl Writer<'_> {
    /// The settings of `#[module(..)]` that declare the modes. Findings are added to `comments`.
    pub fn mode_settings(&mut self, modes: &Modes, comments: &mut String) -> Vec<String> {
        if modes.diff == Support::NotApplicable {
            return vec!["read_only".into()];
        }
        let mut partial = |name: &str, details: &str| {
            let place = format!("attribute {name}");
            let details = self.one_paragraph(&details.into(), &place, comments);
            format!("{name}(partial = {details:?})")
        };
        let mut settings = Vec::new();
        match &modes.check {
            Support::Full => settings.push("check_mode".into()),
            Support::Partial(details) => settings.push(partial("check_mode", details)),
            Support::None | Support::NotApplicable => {}
        }
        match &modes.diff {
            Support::None => settings.push("diff_mode(none)".into()),
            Support::Partial(details) => settings.push(partial("diff_mode", details)),
            Support::Full | Support::NotApplicable => {}
        }
        settings
    }

    /// The comments on each attribute that the port's page will not show as the original's does.
    pub fn attribute_findings(&mut self, modes: &Modes, doc: &Value) -> String {
        let mut comments = String::new();
        if !doc.is_null() && doc["attributes"]["diff_mode"].is_null() {
            let note = "the original does not say whether it shows diffs, and the port's page says \
                that it does; add `diff_mode(none)` if it will not";
            comments += &self.finding("attribute diff_mode", note);
        }
        let Some(attributes) = doc["attributes"].as_dict() else {
            return comments;
        };
        for (name, attribute) in attributes.iter() {
            let difference = match name {
                "check_mode" => mode_difference(name, attribute, &modes.check),
                "diff_mode" => mode_difference(name, attribute, &modes.diff),
                "platform" if is_plain_posix(attribute) => None,
                _ => Some(format!(
                    "the attribute `{name}` cannot be declared; the original has {}",
                    summary(attribute)
                )),
            };
            if let Some(note) = difference {
                comments += &self.finding(&format!("attribute {name}"), &note);
            }
        }
        comments
    }
}

fn mode_difference(name: &str, attribute: &Value, ported: &Support) -> Option<String> {
    if Support::documented(attribute).as_ref() != Some(ported) {
        return Some(format!(
            "for `{name}` the port's page has the support {}; the original has {}",
            ported.name(),
            summary(attribute)
        ));
    }
    let details = details(attribute);
    if details.is_empty() || matches!(ported, Support::Partial(_)) {
        return None;
    }
    Some(format!(
        "only partial support has details, so those of `{name}` are left out: {details}"
    ))
}

/// Whether the attribute `platform` is the one that every Rust module has.
fn is_plain_posix(attribute: &Value) -> bool {
    texts(&attribute["platforms"]) == ["posix"]
        && attribute["support"].as_str() == Some("N/A")
        && details(attribute).is_empty()
}

fn details(attribute: &Value) -> String {
    one_line(&attribute["details"])
}

/// Such as `the support N/A; the platforms debian`.
fn summary(attribute: &Value) -> String {
    let mut parts = Vec::new();
    for key in ["support", "platforms", "membership"] {
        let values = texts(&attribute[key]);
        if !values.is_empty() {
            parts.push(format!("the {key} {}", values.join(", ")));
        }
    }
    let details = details(attribute);
    if !details.is_empty() {
        parts.push(format!("the details: {details}"));
    }
    parts.join("; ")
}

#[cfg(test)]
mod tests {
    use ansible_module_core::__private::tool::Spec;

    use super::{Modes, Writer};

    fn settings(module: &str, supports_check_mode: bool, attributes: &str) -> Vec<String> {
        let modes = Modes::new(module, supports_check_mode, &attributes.parse().unwrap());
        Writer::new(&Spec::default(), true).mode_settings(&modes, &mut String::new())
    }

    #[test]
    fn the_code_decides_whether_there_is_a_check_mode() {
        let partial = r#"{"check_mode": {"support": "partial", "details": ["A.", "B."]}}"#;
        assert_eq!(
            settings("a", true, partial),
            [r#"check_mode(partial = "A. B.")"#]
        );
        assert!(settings("a", false, partial).is_empty());
    }

    #[test]
    fn only_a_module_that_is_named_so_becomes_read_only() {
        let no_diff = r#"{"diff_mode": {"support": "N/A"}}"#;
        assert_eq!(settings("a_info", true, no_diff), ["read_only"]);
        assert_eq!(
            settings("a", true, no_diff),
            ["check_mode", "diff_mode(none)"]
        );
    }
}
