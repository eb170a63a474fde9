//! The blocks of a doc comment: its sections, paragraphs and examples.

const CODE_FENCE: &str = "```";

/// The paragraphs under one heading. Those before the first heading have an empty one.
pub struct Section {
    pub heading: String,
    pub paragraphs: Vec<String>,
}

impl Section {
    fn new(heading: &str) -> Self {
        Self {
            heading: heading.to_owned(),
            paragraphs: Vec::new(),
        }
    }
}

/// Splits at headings, blank lines and list items. Each line of a code block is a paragraph of code.
pub fn sections(doc: &str) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut section = Section::new("");
    let mut in_code = false;
    let mut in_paragraph = false;
    for line in doc.lines().map(str::trim) {
        if line.starts_with(CODE_FENCE) {
            in_code = !in_code;
            in_paragraph = false;
        } else if line.is_empty() {
            in_paragraph = false;
        } else if in_code {
            section.paragraphs.push(format!("`` {line} ``"));
        } else if let Some(heading) = heading(line) {
            sections.push(section);
            section = Section::new(heading);
            in_paragraph = false;
        } else if let Some(item) = list_item(line) {
            section.paragraphs.push(item.to_owned());
            in_paragraph = true;
        } else if in_paragraph && let Some(paragraph) = section.paragraphs.last_mut() {
            paragraph.push(' ');
            paragraph.push_str(line);
        } else {
            section.paragraphs.push(line.to_owned());
            in_paragraph = true;
        }
    }
    sections.push(section);
    sections
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?
        .trim_start_matches('#')
        .strip_prefix(' ')
}

fn list_item(line: &str) -> Option<&str> {
    line.strip_prefix("- ").or(line.strip_prefix("* "))
}

/// The blocks of YAML under the heading "Examples", with their indentation.
pub fn examples(doc: &str) -> String {
    let mut examples = String::new();
    let mut under_examples = false;
    let mut in_code = false;
    let mut is_yaml = false;
    for line in doc.lines() {
        // The space after `///` is no indentation.
        let line = line.strip_prefix(' ').unwrap_or(line);
        if let Some(language) = line.strip_prefix(CODE_FENCE) {
            in_code = !in_code;
            is_yaml = matches!(language, "yaml" | "yml");
        } else if in_code {
            if is_yaml && under_examples {
                examples.push_str(line);
                examples.push('\n');
            }
        } else if line.starts_with('#') {
            let heading = line.trim_matches(['#', ' ']);
            under_examples = heading.eq_ignore_ascii_case("examples");
        }
    }
    examples
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_headings_blank_lines_and_list_items() {
        let found = sections("One\nline.\n\nTwo.\n## Notes\n- a\n  b\n* c\n```\n# d\n```");
        assert_eq!(found.len(), 2);
        assert_eq!(found[0].paragraphs, ["One line.", "Two."]);
        assert_eq!(found[1].heading, "Notes");
        assert_eq!(found[1].paragraphs, ["a b", "c", "`` # d ``"]);
    }

    #[test]
    fn examples_are_the_yaml_under_their_heading() {
        let doc = " ```yaml\n early\n ```\n # Examples\n ```sh\n ls\n ```\n ```yaml\n # Why\n - a:\n     b: 1\n ```";
        assert_eq!(examples(doc), "# Why\n- a:\n    b: 1\n");
    }
}
