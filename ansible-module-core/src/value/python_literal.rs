//! Python literals such as `{'a': (1, None)}`, which templating leaves in `dict` options.
//!
//! Tuples and sets become lists, and keys become text as they would in JSON.
//!
//! Written by hand, since it must accept what Python's `ast.literal_eval` accepts.

use super::escape::{control_character, hex_prefix, octal_prefix, push_code_point};
use super::{Dict, MAX_DEPTH, Value};

/// The value of a literal, or `None` if the text is not one.
pub fn parse(text: &str) -> Option<Value> {
    if text.contains('\0') {
        return None;
    }
    let mut parser = Parser {
        rest: text.as_bytes(),
    };
    let value = parser.value(0)?;
    parser.skip_blanks();
    parser.rest.is_empty().then_some(value)
}

/// Each method that returns an `Option` gives `None` for a syntax error.
struct Parser<'a> {
    /// What has not been read yet.
    rest: &'a [u8],
}

impl<'a> Parser<'a> {
    fn take_byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().take_while(|byte| wanted(**byte)).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Skips the token if it is the very next thing.
    fn eat_adjacent(&mut self, token: &[u8]) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Skips white space, comments and escaped line breaks.
    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            if self.eat_adjacent(b"#") {
                self.take_while(|byte| byte != b'\n' && byte != b'\r');
            } else if !self.eat_adjacent(b"\\\n") {
                return;
            }
        }
    }

    /// Skips blanks, and then the token if it comes next.
    fn eat(&mut self, token: u8) -> bool {
        self.skip_blanks();
        self.eat_adjacent(&[token])
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }

        if self.eat(b'[') {
            self.items(Vec::new(), b']', depth)
        } else if self.eat(b'(') {
            self.tuple_or_group(depth)
        } else if self.eat(b'{') {
            self.dict_or_set(depth)
        } else if self.at_string() {
            self.adjacent_strings()
        } else {
            self.word_or_number()
        }
    }

    /// Reads the rest of a list, a tuple or a set, after the `items` that are already read.
    fn items(&mut self, mut items: Vec<Value>, close: u8, depth: usize) -> Option<Value> {
        loop {
            let may_continue = items.is_empty() || self.eat(b',');
            if self.eat(close) {
                return Some(Value::List(items));
            }
            if !may_continue {
                return None;
            }
            items.push(self.value(depth + 1)?);
        }
    }

    /// `()` and `(1,)` are tuples, but `(1)` is a number.
    fn tuple_or_group(&mut self, depth: usize) -> Option<Value> {
        if self.eat(b')') {
            return Some(Value::List(Vec::new()));
        }
        let first = self.value(depth + 1)?;
        if self.eat(b')') {
            return Some(first);
        }
        self.items(vec![first], b')', depth)
    }

    fn dict_or_set(&mut self, depth: usize) -> Option<Value> {
        let mut dict = Dict::new();
        loop {
            let may_continue = dict.is_empty() || self.eat(b',');
            if self.eat(b'}') {
                return Some(Value::Dict(dict));
            }
            if !may_continue {
                return None;
            }

            let key = self.value(depth + 1)?;
            if matches!(key, Value::List(_) | Value::Dict(_)) {
                return None;
            }
            if !self.eat(b':') {
                if !dict.is_empty() {
                    return None;
                }
                // No colon after the first item: this is a set.
                return self.items(vec![key], b'}', depth);
            }

            let key = match key.lossy_text() {
                Some(text) => text.into_owned(),
                None => key.to_string(),
            };
            dict.insert(key, self.value(depth + 1)?);
        }
    }

    fn word_or_number(&mut self) -> Option<Value> {
        let negative = self.eat(b'-');
        let signed = negative || self.eat(b'+');
        let sign = if negative { "-" } else { "" };

        match self.token()?.as_str() {
            "None" if !signed => Some(Value::Null),
            "True" if !signed => Some(Value::Bool(true)),
            "False" if !signed => Some(Value::Bool(false)),
            token => number(sign, &token.to_ascii_lowercase()),
        }
    }

    /// Reads a word, or a number without its sign.
    fn token(&mut self) -> Option<String> {
        let in_token = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
        self.skip_blanks();
        let mut token = self.take_while(in_token).to_vec();

        // The sign of an exponent, as in `1e-3`, is part of the number.
        let ends_with_e = matches!(token.last(), Some(b'e' | b'E'));
        if ends_with_e && matches!(self.rest.first(), Some(b'+' | b'-')) {
            token.push(self.take_byte()?);
            token.extend(self.take_while(in_token));
        }
        String::from_utf8(token).ok()
    }

    /// Python joins `'a' 'b'` into one string.
    fn adjacent_strings(&mut self) -> Option<Value> {
        let mut text = Vec::new();
        while self.at_string() {
            self.string(&mut text)?;
        }
        Some(Value::from_text_bytes(text))
    }

    /// Whether a quote comes next, perhaps after a prefix as in `r'..'`.
    fn at_string(&mut self) -> bool {
        self.skip_blanks();
        matches!(
            self.rest,
            [b'\'' | b'"', ..] | [b'r' | b'R' | b'u' | b'U' | b'b' | b'B', b'\'' | b'"', ..]
        )
    }

    /// Reads one string, and appends its content to `text`.
    fn string(&mut self, text: &mut Vec<u8>) -> Option<()> {
        let prefix = self.take_while(|byte| byte.is_ascii_alphabetic());
        let is_raw = prefix.eq_ignore_ascii_case(b"r");

        let mark = *self.rest.first()?;
        let is_triple = self.rest.starts_with(&[mark; 3]);
        let quote: &[u8] = if is_triple { &[mark; 3] } else { &[mark] };

        self.eat_adjacent(quote);
        while !self.eat_adjacent(quote) {
            match self.take_byte()? {
                b'\n' | b'\r' if !is_triple => return None,
                b'\\' if is_raw => text.extend([b'\\', self.take_byte()?]),
                b'\\' => self.escape(text)?,
                byte => text.push(byte),
            }
        }
        Some(())
    }

    /// Reads what follows a backslash, and appends its meaning to `text`.
    fn escape(&mut self, text: &mut Vec<u8>) -> Option<()> {
        if let Some(code) = self.octal_code() {
            push_code_point(text, code);
            return Some(());
        }

        match self.take_byte()? {
            b'\n' => {}
            byte @ (b'\\' | b'\'' | b'"') => text.push(byte),
            b'x' => push_code_point(text, self.hex_code(2)?),
            b'u' => push_code_point(text, self.hex_code(4)?),
            b'U' => push_code_point(text, self.hex_code(8)?),
            // `\N{name}` would need the table of Unicode's names.
            b'N' => return None,
            other => match control_character(other) {
                Some(control) => text.push(control),
                None => text.extend([b'\\', other]),
            },
        }
        Some(())
    }

    /// Reads up to three octal digits, if any come next.
    fn octal_code(&mut self) -> Option<u32> {
        for digits in [3, 2, 1] {
            if let Some(code) = octal_prefix(self.rest, digits) {
                self.rest = &self.rest[digits..];
                return Some(code);
            }
        }
        None
    }

    fn hex_code(&mut self, digits: usize) -> Option<u32> {
        let code = hex_prefix(self.rest, digits)?;
        if code > u32::from(char::MAX) {
            return None;
        }
        self.rest = &self.rest[digits..];
        Some(code)
    }
}

/// Drops the underscores of `1_000`. Each must stand between two digits.
pub fn without_separators(text: &str) -> Option<String> {
    let is_digit = |character: char| character.is_ascii_digit();
    for (at, _) in text.match_indices('_') {
        let between_digits = text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
        if !between_digits {
            return None;
        }
    }
    Some(text.replace('_', ""))
}

/// `sign` is `-` or empty, and `token` is in lower case.
fn number(sign: &str, token: &str) -> Option<Value> {
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = token.strip_prefix(prefix) {
            return integer_in_radix(sign, digits, radix);
        }
    }
    decimal_number(sign, token)
}

fn integer_in_radix(sign: &str, digits: &str, radix: u32) -> Option<Value> {
    if digits.contains("__") || digits.ends_with('_') {
        return None;
    }
    let signed = format!("{sign}{}", digits.replace('_', ""));
    let number = i128::from_str_radix(&signed, radix).ok()?;
    Some(number.into())
}

fn decimal_number(sign: &str, token: &str) -> Option<Value> {
    let digits = without_separators(token)?;
    // Rust would parse `inf` and `nan`, which are not literals in Python.
    if !digits.starts_with(|first| matches!(first, '0'..='9' | '.')) {
        return None;
    }

    let signed = format!("{sign}{digits}");
    let is_integer = digits.bytes().all(|byte| byte.is_ascii_digit());
    if !is_integer {
        return signed.parse().ok().map(Value::Float);
    }

    // Python accepts `000`, but not `007`.
    if digits.bytes().all(|digit| digit == b'0') {
        return Some(Value::Int(0));
    }
    if digits.starts_with('0') {
        return None;
    }
    Some(Value::from_digits(&signed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_has_the_value_that_python_gives_it() {
        let cases = [
            (
                "{'a': (1, None), 2: {True},}",
                r#"{"a": [1, null], "2": [true]}"#,
            ),
            ("[(1), (1,), ()] # note", "[1, [1], []]"),
            (
                "[-0x_f, 0b11, 1_000, 000, 1e-3]",
                "[-15, 3, 1000, 0, 0.001]",
            ),
            (r"'\1011\7\x41\v\q' r'\n'", r#""A1\u0007A\u000b\\q\\n""#),
            ("\"\"\"a\n\"\"\"", r#""a\n""#),
        ];
        for (literal, json) in cases {
            assert_eq!(parse(literal).unwrap().to_string(), json);
        }
    }

    #[test]
    fn other_text_is_rejected() {
        let cases = [
            "",
            "007",
            "1__0",
            "inf",
            "-True",
            "[1 2]",
            "{1: 2, 3}",
            "{[]: 1}",
            "'a\nb'",
            r"'\U00110000'",
        ];
        for text in cases {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
