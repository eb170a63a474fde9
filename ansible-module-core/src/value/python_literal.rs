//! Python literals such as `{'a': (1, None)}`, which templating leaves in `dict` options.
//!
//! Tuples and sets become lists, and keys become text as they would in JSON.

use super::json_reader::{hex_prefix, push_code_point};
use super::{Dict, MAX_DEPTH, Value};

pub fn parse(text: &str) -> Option<Value> {
    let mut parser = Parser {
        rest: text.as_bytes(),
    };
    let value = parser.value(0)?;
    parser.skip_blanks();
    (parser.rest.is_empty() && !text.contains('\0')).then_some(value)
}

struct Parser<'a> {
    rest: &'a [u8],
}

impl<'a> Parser<'a> {
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.iter().take_while(|byte| wanted(**byte)).count());
        self.rest = rest;
        taken
    }

    fn eat_adjacent(&mut self, token: &[u8]) -> bool {
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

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

    fn eat(&mut self, token: u8) -> bool {
        self.skip_blanks();
        self.eat_adjacent(&[token])
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat(b'[') {
            self.items(Vec::new(), b']', depth)
        } else if self.eat(b'(') {
            if self.eat(b')') {
                return Some(Value::List(Vec::new()));
            }
            let first = self.value(depth + 1)?;
            if self.eat(b')') {
                Some(first)
            } else {
                self.items(vec![first], b')', depth)
            }
        } else if self.eat(b'{') {
            self.dict_or_set(depth)
        } else if self.at_string() {
            let mut text = Vec::new();
            while self.at_string() {
                self.string(&mut text)?;
            }
            Some(Value::from_text_bytes(text))
        } else {
            self.word_or_number()
        }
    }

    fn items(&mut self, mut items: Vec<Value>, close: u8, depth: usize) -> Option<Value> {
        loop {
            let separated = items.is_empty() || self.eat(b',');
            if self.eat(close) {
                return Some(Value::List(items));
            }
            items.push(self.value(depth + 1).filter(|_| separated)?);
        }
    }

    fn dict_or_set(&mut self, depth: usize) -> Option<Value> {
        let mut dict = Dict::new();
        loop {
            let separated = dict.is_empty() || self.eat(b',');
            if self.eat(b'}') {
                return Some(Value::Dict(dict));
            }
            let key = self.value(depth + 1).filter(|_| separated)?;
            if matches!(key, Value::List(_) | Value::Dict(_)) {
                return None;
            }
            if !self.eat(b':') {
                return self
                    .items(vec![key], b'}', depth)
                    .filter(|_| dict.is_empty());
            }
            let key = key.lossy_text().map_or_else(|| key.to_string(), Into::into);
            dict.insert(key, self.value(depth + 1)?);
        }
    }

    fn word_or_number(&mut self) -> Option<Value> {
        let negative = self.eat(b'-');
        let signed = negative || self.eat(b'+');
        self.skip_blanks();
        let in_token = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
        let mut token = self.take_while(in_token).to_vec();
        if let ([.., b'e' | b'E'], [sign @ (b'+' | b'-'), rest @ ..]) = (&token[..], self.rest) {
            token.push(*sign);
            self.rest = rest;
            token.extend(self.take_while(in_token));
        }
        match std::str::from_utf8(&token).ok()? {
            "None" if !signed => Some(Value::Null),
            "True" if !signed => Some(Value::Bool(true)),
            "False" if !signed => Some(Value::Bool(false)),
            token => number(if negative { "-" } else { "" }, &token.to_ascii_lowercase()),
        }
    }

    fn at_string(&mut self) -> bool {
        self.skip_blanks();
        matches!(
            self.rest,
            [b'\'' | b'"', ..] | [b'r' | b'R' | b'u' | b'U' | b'b' | b'B', b'\'' | b'"', ..]
        )
    }

    fn string(&mut self, text: &mut Vec<u8>) -> Option<()> {
        let raw = self
            .take_while(|byte| byte.is_ascii_alphabetic())
            .eq_ignore_ascii_case(b"r");
        let triple = [*self.rest.first()?; 3];
        let quote = if self.rest.starts_with(&triple) {
            &triple[..]
        } else {
            &triple[..1]
        };
        self.eat_adjacent(quote);
        while !self.eat_adjacent(quote) {
            match *self.rest.split_off_first()? {
                b'\n' | b'\r' if quote.len() == 1 => return None,
                b'\\' if raw => text.extend([b'\\', *self.rest.split_off_first()?]),
                b'\\' => self.escape(text)?,
                byte => text.push(byte),
            }
        }
        Some(())
    }

    fn escape(&mut self, text: &mut Vec<u8>) -> Option<()> {
        match *self.rest.split_off_first()? {
            b'\n' => {}
            byte @ (b'\\' | b'\'' | b'"') => text.push(byte),
            first @ b'0'..=b'7' => {
                let more = self
                    .rest
                    .iter()
                    .take(2)
                    .take_while(|byte| matches!(byte, b'0'..=b'7'))
                    .count();
                let digits = [&[first], self.rest.split_off(..more)?].concat();
                push_code_point(
                    text,
                    digits
                        .iter()
                        .fold(0, |code, digit| code * 8 + u32::from(digit - b'0')),
                );
            }
            b'x' => self.hex_escape(2, text)?,
            b'u' => self.hex_escape(4, text)?,
            b'U' => self.hex_escape(8, text)?,
            b'N' => return None,
            other => match b"abtnvfr".iter().position(|letter| *letter == other) {
                Some(index) => text.push(7 + index as u8),
                None => text.extend([b'\\', other]),
            },
        }
        Some(())
    }

    fn hex_escape(&mut self, digits: usize, text: &mut Vec<u8>) -> Option<()> {
        push_code_point(
            text,
            hex_prefix(self.rest, digits).filter(|code| *code <= 0x10ffff)?,
        );
        self.rest = &self.rest[digits..];
        Some(())
    }
}

/// Drops the underscores of `1_000`. Each must stand between two digits.
pub fn without_separators(text: &str) -> Option<String> {
    let is_digit = |character: char| character.is_ascii_digit();
    text.match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
        .then(|| text.replace('_', ""))
}

fn number(sign: &str, token: &str) -> Option<Value> {
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = token.strip_prefix(prefix) {
            let number =
                i128::from_str_radix(&format!("{sign}{}", digits.replace('_', "")), radix).ok()?;
            return (!digits.contains("__") && !digits.ends_with('_')).then(|| number.into());
        }
    }
    let digits = without_separators(token)
        .filter(|text| text.starts_with(|c| matches!(c, '0'..='9' | '.')))?;
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("{sign}{digits}").parse().ok().map(Value::Float);
    }
    match digits.trim_start_matches('0') {
        "" => Some(Value::Int(0)),
        significant => {
            (significant == digits).then(|| Value::from_digits(&format!("{sign}{digits}")))
        }
    }
}
