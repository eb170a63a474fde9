//! Doc comments, which are Markdown, as paragraphs in Ansible's markup.

use crate::spec::{OptionSpec, Spec};
use crate::value::python;

/// Where Ansible's own markup ends, if `letters` name some. `rest` follows its opening parenthesis.
pub fn markup_end(letters: &str, rest: &str) -> Option<usize> {
    let takes_escapes = match letters {
        "O" | "V" | "E" | "RV" => true,
        "C" | "M" | "P" | "L" | "U" | "R" | "I" | "B" => false,
        _ => return None,
    };
    let mut escaped = false;
    rest.find(|character| {
        let closes = character == ')' && !escaped;
        escaped = takes_escapes && character == '\\' && !escaped;
        closes
    })
}

/// The paragraphs under one heading. Those before the first heading have an empty one.
pub struct Section {
    pub heading: String,
    pub paragraphs: Vec<String>,
}

/// Splits at headings, blank lines and list items. Each line of a code block is a paragraph of code.
pub fn sections(doc: &str) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut section = Section {
        heading: String::new(),
        paragraphs: Vec::new(),
    };
    let (mut in_code, mut continues) = (false, false);
    for line in doc.lines().map(str::trim) {
        let was_continuing = std::mem::take(&mut continues);
        if line.starts_with("```") {
            in_code = !in_code;
        } else if line.is_empty() {
        } else if in_code {
            section.paragraphs.push(format!("`` {line} ``"));
        } else if let Some(heading) = line
            .strip_prefix('#')
            .and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '))
        {
            sections.push(std::mem::replace(
                &mut section,
                Section {
                    heading: heading.into(),
                    paragraphs: Vec::new(),
                },
            ));
        } else {
            match (
                line.strip_prefix("- ").or(line.strip_prefix("* ")),
                section.paragraphs.last_mut(),
            ) {
                (None, Some(paragraph)) if was_continuing => *paragraph += &format!(" {line}"),
                (item, _) => section.paragraphs.push(item.unwrap_or(line).into()),
            }
            continues = true;
        }
    }
    sections.push(section);
    sections
}

/// The blocks of YAML under the heading "Examples", with their indentation.
pub fn examples(doc: &str) -> String {
    let (mut examples, mut under_heading, mut language) = (String::new(), false, None);
    for line in doc
        .lines()
        .map(|line| line.strip_prefix(' ').unwrap_or(line))
    {
        match (line.strip_prefix("```"), language) {
            (Some(named), None) => language = Some(named),
            (Some(_), Some(_)) => language = None,
            (None, None) if line.starts_with('#') => {
                under_heading = line
                    .trim_matches(['#', ' '])
                    .eq_ignore_ascii_case("examples")
            }
            (None, Some("yaml" | "yml")) if under_heading => examples += &format!("{line}\n"),
            _ => {}
        }
    }
    examples
}

/// What a name in backticks can refer to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub root: &'a Spec,
    /// The level of the option that is being described, and the way there, such as `rules[].`.
    pub level: &'a Spec,
    pub prefix: &'a str,
    pub option: Option<&'a OptionSpec>,
}

impl Scope<'_> {
    pub fn paragraphs(&self, doc: &str) -> Vec<String> {
        sections(doc)
            .iter()
            .flat_map(|section| self.section(section))
            .collect()
    }

    pub fn section(&self, section: &Section) -> Vec<String> {
        let heading = (!section.heading.is_empty()).then(|| format!("B({})", section.heading));
        heading
            .into_iter()
            .chain(section.paragraphs.iter().map(|text| self.inline(text)))
            .collect()
    }

    pub fn inline(&self, mut rest: &str) -> String {
        let mut out = String::new();
        while let Some(next) = rest.chars().next() {
            let at_word_start =
                !out.ends_with(|last: char| last.is_ascii_alphanumeric() || last == '_');
            let (markup, after) = escape(rest)
                .or_else(|| self.code(rest))
                .or_else(|| self.link(rest))
                .or_else(|| {
                    at_word_start.then(|| {
                        self.ansible_macro(rest)
                            .or_else(|| url(rest))
                            .or_else(|| emphasis(rest))
                    })?
                })
                .unwrap_or_else(|| (next.into(), &rest[next.len_utf8()..]));
            out += &markup;
            rest = after;
        }
        out
    }

    fn code<'t>(&self, text: &'t str) -> Option<(String, &'t str)> {
        let fence = &text[..text.len() - text.trim_start_matches('`').len()];
        let (code, after) = text[fence.len()..]
            .split_once(fence)
            .filter(|_| !fence.is_empty())?;
        let code = code.trim();
        let escaped = |text: &str| text.replace('\\', "\\\\").replace(')', "\\)");
        let is_choice = |option: &OptionSpec| {
            option
                .choices
                .iter()
                .any(|(choice, _)| python::to_text(choice) == code)
        };
        let (name, value) = code.split_at(code.find('=').unwrap_or(code.len()));
        let markup = match self.resolve(name) {
            _ if self.option.is_some_and(is_choice) => format!("V({})", escaped(code)),
            Some(path) => format!("O({path}{})", escaped(value)),
            None if self
                .level
                .options
                .iter()
                .any(|option| option.env.iter().any(|name| name == code)) =>
            {
                format!("E({code})")
            }
            // `C(..)` has no way to escape a parenthesis.
            None if code.contains(')') => format!("V({})", escaped(code)),
            None => format!("C({code})"),
        };
        Some((markup, after))
    }

    /// The full path of the option with this dotted name, at this level or from the top.
    fn resolve(&self, name: &str) -> Option<String> {
        let from = |mut level: Option<&Spec>, prefix: &str| {
            let mut path = Vec::new();
            let mut parts = name.split('.').peekable();
            while let Some(part) = parts.next() {
                let part = part.split('[').next()?;
                let option = level?.option(part)?;
                path.push(if parts.peek().is_some() {
                    super::path_part(option)
                } else {
                    part.into()
                });
                level = option.suboptions.as_ref();
            }
            Some(format!("{prefix}{}", path.join(".")))
        };
        from(Some(self.level), self.prefix).or_else(|| from(Some(self.root), ""))
    }

    fn link<'t>(&self, text: &'t str) -> Option<(String, &'t str)> {
        let (label, after) = text.strip_prefix('[')?.split_once(']')?;
        let Some((target, after)) = after.strip_prefix('(').and_then(split_at_closing) else {
            // A link to a Rust item means nothing to Ansible.
            return (label.starts_with('`') && label.ends_with('`'))
                .then(|| (self.inline(label), after));
        };
        let markup = if target.contains("://") {
            format!(
                "L({},{})",
                label.replace(['`', ',', '(', ')'], ""),
                target.replace('(', "%28").replace(')', "%29")
            )
        } else {
            self.inline(label)
        };
        Some((markup, after))
    }

    fn ansible_macro<'t>(&self, text: &'t str) -> Option<(String, &'t str)> {
        let (letters, rest) = text.split_once('(')?;
        let inner = &rest[..markup_end(letters, rest)?];
        let end = letters.len() + 1 + inner.len();
        let (name, value) = inner.split_at(inner.find('=').unwrap_or(inner.len()));
        let path = self.resolve(name).filter(|_| letters == "O");
        Some((
            path.map_or_else(|| text[..=end].into(), |path| format!("O({path}{value})")),
            &text[end + 1..],
        ))
    }
}

/// Splits at the parenthesis that closes one which is already open.
fn split_at_closing(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    text.split_once(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    })
}

fn escape(text: &str) -> Option<(String, &str)> {
    let rest = text
        .strip_prefix('\\')
        .filter(|rest| rest.starts_with(|next: char| next.is_ascii_punctuation()))?;
    Some((rest[..1].into(), &rest[1..]))
}

fn url(text: &str) -> Option<(String, &str)> {
    let bare = text.strip_prefix('<').unwrap_or(text);
    if !bare.starts_with("http://") && !bare.starts_with("https://") {
        return None;
    }
    let url = bare
        .split([' ', '>', ')'])
        .next()?
        .trim_end_matches(['.', ',', ';', ':']);
    let after = &bare[url.len()..];
    Some((
        format!("U({url})"),
        after.strip_prefix('>').unwrap_or(after),
    ))
}

fn emphasis(text: &str) -> Option<(String, &str)> {
    let (fence, letter) = [("**", 'B'), ("*", 'I')]
        .into_iter()
        .find(|(fence, _)| text.starts_with(fence))?;
    let (inner, after) = text[fence.len()..].split_once(fence)?;
    let plain = inner.starts_with(|first: char| first != ' ' && !first.is_ascii_punctuation())
        && !inner.ends_with(' ')
        && !inner.contains([')', '`']);
    plain.then(|| (format!("{letter}({inner})"), after))
}
