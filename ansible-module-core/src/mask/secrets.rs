//! The secrets that are known to one run.

use std::collections::BTreeSet;

use super::patterns::distinct;
use super::{is_masked, url};
use crate::Value;
use crate::value::python;

/// A shorter line of a secret, such as a lone brace, would match too much.
const MIN_LINE_LENGTH: usize = 8;

/// The values that must not be shown.
#[derive(Clone, Default)]
pub struct Secrets {
    declared: BTreeSet<Vec<u8>>,
    /// The passwords in URLs.
    guessed: BTreeSet<Vec<u8>>,
}

impl Secrets {
    /// Adds every string and number inside the value, unless it is empty or a lone zero.
    pub fn add(&mut self, value: &Value) {
        if value.as_f64() == Some(0.0) {
            return;
        }
        value.for_each_scalar(&mut |scalar| {
            if let Some(text) = scalar.text_bytes() {
                self.add_text(text);
            } else if scalar.as_f64().is_some() {
                self.add_text(python::repr(scalar).as_bytes());
            }
        });
        self.add_url_passwords(value);
    }

    /// Adds the password of every URL inside the value, both as it is written and decoded.
    pub fn add_url_passwords(&mut self, value: &Value) {
        value.for_each_scalar(&mut |scalar| {
            let text = scalar.text_bytes().unwrap_or_default();
            for range in url::passwords(text) {
                let password = &text[range];
                if !is_masked(password) {
                    self.guessed.insert(url::percent_decoded(password));
                    self.guessed.insert(password.to_vec());
                }
            }
        });
    }

    fn add_text(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.declared.insert(text.to_vec());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty() && self.guessed.is_empty()
    }

    /// Without the passwords that were only found in URLs.
    pub fn declared(&self) -> Self {
        Self {
            declared: self.declared.clone(),
            guessed: BTreeSet::new(),
        }
    }

    /// Whether a mask has been declared as a secret.
    pub fn has_mask(&self) -> bool {
        self.declared.iter().any(|secret| is_masked(secret))
    }

    /// Whether such a mask is inside the value.
    pub fn has_mask_in(&self, value: &Value) -> bool {
        let mut found = false;
        value.for_each_scalar(&mut |scalar| {
            let text = scalar.text_bytes().unwrap_or_default();
            found |= self.declared.contains(text) && is_masked(text);
        });
        found
    }

    pub fn merge(&mut self, other: Self) {
        self.declared.extend(other.declared);
        self.guessed.extend(other.guessed);
    }

    /// Takes out those that `other` has too.
    pub fn remove(&mut self, other: &Self) {
        for secret in other.all() {
            self.declared.remove(secret);
            self.guessed.remove(secret);
        }
    }

    fn all(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.declared.union(&self.guessed)
    }

    /// What a controller is to mask for the rest of its run, for one spelling of a secret.
    ///
    /// A URL's password such as `postgres` would garble every later task, so it is masked only within a URL.
    pub fn for_whole_run(&self, spelling: &str) -> String {
        let is_word = spelling.chars().all(char::is_alphabetic);
        let is_number = spelling.chars().all(char::is_numeric);
        let is_common = spelling.len() < MIN_LINE_LENGTH || is_word || is_number;
        let bytes = spelling.as_bytes();
        if is_common && self.guessed.contains(bytes) && !self.declared.contains(bytes) {
            format!(":{spelling}@")
        } else {
            spelling.to_owned()
        }
    }

    /// Each secret once, as valid UTF-8.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.all()
            .map(|secret| String::from_utf8_lossy(secret).into_owned())
    }

    /// Each secret as it is, trimmed, made valid UTF-8, and line by line as `stdout_lines` would have it.
    pub(crate) fn spellings(&self) -> Vec<Vec<u8>> {
        let mut spellings = Vec::new();
        for secret in self.all() {
            spellings.push(secret.clone());
            spellings.push(secret.trim_ascii().to_vec());
            spellings.push(String::from_utf8_lossy(secret).as_bytes().to_vec());

            for line in secret.split(|byte| *byte == b'\n') {
                let line = line.trim_ascii();
                if line.len() >= MIN_LINE_LENGTH {
                    spellings.push(line.to_vec());
                }
            }
        }
        distinct(spellings)
    }
}
