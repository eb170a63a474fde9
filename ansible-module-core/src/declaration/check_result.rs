//! The text of a compile error, put together during constant evaluation, where `format!` cannot run.

use super::Suggestion;

const CAPACITY: usize = 480;

/// The outcome of a compile-time check. Generated code panics with an error, on the offending token.
pub struct CheckResult {
    /// Empty when all is well.
    text: [u8; CAPACITY],
    length: usize,
}

impl CheckResult {
    pub(crate) const OK: Self = Self {
        text: [0; CAPACITY],
        length: 0,
    };

    /// An error whose message is these parts, joined.
    pub(crate) const fn error(parts: &[&str]) -> Self {
        Self::OK.and(parts)
    }

    /// Whether the check failed.
    pub const fn is_error(&self) -> bool {
        self.length > 0
    }

    /// The error's message.
    pub const fn message(&self) -> &str {
        let (written, _) = self.text.split_at(self.length);
        match std::str::from_utf8(written) {
            Ok(text) => text,
            Err(_) => "invalid declaration",
        }
    }

    /// Appends the parts that there is room for.
    pub(crate) const fn and(mut self, parts: &[&str]) -> Self {
        each!(part in parts => {
            if self.length + part.len() <= CAPACITY {
                each!(byte in part.as_bytes() => {
                    self.text[self.length] = *byte;
                    self.length += 1;
                });
            }
        });
        self
    }

    pub(crate) const fn and_number(mut self, number: i128) -> Self {
        if number < 0 {
            self = self.and(&["-"]);
        }
        self.and_digits(number.unsigned_abs())
    }

    const fn and_digits(mut self, number: u128) -> Self {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        if number >= 10 {
            self = self.and_digits(number / 10);
        }
        self.and(&[DIGITS[(number % 10) as usize]])
    }

    pub(super) const fn suggesting(self, suggestion: Suggestion<'_>) -> Self {
        match suggestion.best() {
            Some(name) => self.and(&["; did you mean `", name, "`?"]),
            None => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CheckResult;

    #[test]
    fn a_message_joins_text_and_numbers() {
        let result = CheckResult::error(&["from "])
            .and_number(-128)
            .and(&[" to "])
            .and_number(0);
        assert_eq!(result.message(), "from -128 to 0");
    }

    #[test]
    fn a_part_that_does_not_fit_is_left_out() {
        let result = CheckResult::error(&["a", &"é".repeat(300), "b"]);
        assert_eq!(result.message(), "ab");
    }
}
