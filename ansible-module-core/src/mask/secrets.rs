use super::patterns::distinct;
use super::{decode, url};
use crate::Value;
use crate::value::python;

/// A shorter line of a secret, such as a lone brace, would match too much.
const MIN_LINE_LENGTH: usize = 8;

/// The values that must not be shown, perhaps with repeats.
#[derive(Clone, Default)]
pub struct Secrets(Vec<Vec<u8>>);

impl Secrets {
    /// Adds every string and number inside the value, unless it is empty or a lone zero.
    pub fn add(&mut self, value: &Value) {
        if value.as_f64() == Some(0.0) {
            return;
        }
        value.for_each_scalar(&mut |scalar| match scalar.text_bytes() {
            Some(text) => self.add_text(text),
            None if scalar.as_f64().is_some() => self.add_text(python::repr(scalar).as_bytes()),
            None => {}
        });
        self.add_url_passwords(value);
    }

    pub fn add_url_passwords(&mut self, value: &Value) {
        value.for_each_scalar(&mut |scalar| {
            let text = scalar.text_bytes().unwrap_or_default();
            for range in url::passwords(text) {
                self.add_text(&decode::percent_decoded(&text[range.clone()]));
                self.add_text(&text[range]);
            }
        });
    }

    fn add_text(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.0.push(text.to_vec());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn texts(&self) -> impl Iterator<Item = String> {
        distinct(self.0.clone())
            .into_iter()
            .map(|secret| String::from_utf8_lossy(&secret).into_owned())
    }

    /// Each secret as it is, trimmed, made valid UTF-8, and line by line as `stdout_lines` would have it.
    pub(crate) fn spellings(&self) -> Vec<Vec<u8>> {
        let mut spellings = Vec::new();
        for secret in &distinct(self.0.clone()) {
            let lines = secret.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
            spellings.extend(
                lines
                    .filter(|line| line.len() >= MIN_LINE_LENGTH)
                    .map(<[u8]>::to_vec),
            );
            let lossy = String::from_utf8_lossy(secret).into_owned().into_bytes();
            spellings.extend([secret.clone(), secret.trim_ascii().to_vec(), lossy]);
        }
        distinct(spellings)
    }
}
