//! Doc comments, and the options that their `O(..)` markup names.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// An item's doc comment. A line is an expression, since it may be `include_str!(..)`.
#[derive(Clone)]
pub struct Docs {
    pub lines: Vec<Expr>,
}

/// An option that a doc comment names, as `block.option`.
pub struct Mention {
    pub path: String,
    pub span: Span,
}

impl Docs {
    pub fn read(attributes: &[Attribute]) -> Self {
        let mut lines = Vec::new();
        for attribute in attributes {
            if let Meta::NameValue(doc) = &attribute.meta
                && doc.path.is_ident("doc")
            {
                lines.push(doc.value.clone());
            }
        }
        Self { lines }
    }

    pub fn is_blank(&self) -> bool {
        self.lines.iter().all(|line| match text(line) {
            Some(text) => text.trim().is_empty(),
            None => false,
        })
    }

    pub fn first_line(&self) -> Option<String> {
        text(self.lines.first()?)
    }

    pub fn after_first_line(&self) -> Self {
        Self {
            lines: self.lines.iter().skip(1).cloned().collect(),
        }
    }

    /// The options in `O(..)` markup outside code.
    pub fn mentions(&self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut in_code_block = false;
        for line in &self.lines {
            let text = text(line).unwrap_or_default();
            if text.trim_start().starts_with("```") {
                in_code_block = !in_code_block;
            }
            if in_code_block {
                continue;
            }
            for path in mentioned_paths(&text) {
                mentions.push(Mention {
                    path,
                    span: line.span(),
                });
            }
        }
        mentions
    }
}

/// A line's text, if it is written out.
fn text(line: &Expr) -> Option<String> {
    match line {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()),
        // A line that came through `macro_rules!`.
        Expr::Group(group) => text(&group.expr),
        _ => None,
    }
}

fn mentioned_paths(line: &str) -> Vec<String> {
    let mut paths = Vec::new();
    // Every second piece stands between backticks.
    for prose in line.split('`').step_by(2) {
        for (start, opening) in prose.match_indices("O(") {
            let is_inside_word =
                prose[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            if !is_inside_word && let Some(path) = option_path(&prose[start + opening.len()..]) {
                paths.push(path);
            }
        }
    }
    paths
}

/// `rules[].port=80)` gives `rules.port`.
fn option_path(markup: &str) -> Option<String> {
    let (inside, _) = markup.split_once(')')?;
    let name = before(inside, '=');
    // A colon marks an option of another plugin.
    if name.contains(':') {
        return None;
    }
    let parts: Vec<&str> = name.split('.').map(|part| before(part, '[')).collect();
    Some(parts.join("."))
}

fn before(text: &str, separator: char) -> &str {
    match text.split_once(separator) {
        Some((start, _)) => start,
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::mentioned_paths;

    #[test]
    fn only_markup_for_the_plugins_own_options_counts() {
        let line = "O(rules[].port=80), `O(n)`, INFO(x), O(a.b.c#module:d) and O(state)";
        assert_eq!(mentioned_paths(line), ["rules.port", "state"]);
    }
}
