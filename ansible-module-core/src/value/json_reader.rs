//! JSON as Python writes it: with `NaN`, `Infinity`, integers of any size and lone surrogates.
//!
//! Errors give a position and never quote the input, which may hold secrets.

use super::{Dict, MAX_DEPTH, Value};

pub fn parse(input: &[u8]) -> Result<Value, String> {
    let mut reader = Reader { input, at: 0 };
    let parsed = reader.value(0).and_then(|value| match reader.peek() {
        None => Ok(value),
        Some(_) => Err("unexpected text after the value"),
    });
    parsed.map_err(|problem| reader.locate(problem))
}

/// Appends a code point the way Python's `surrogateescape` means it: U+DC80 to U+DCFF are raw bytes.
pub fn push_code_point(text: &mut Vec<u8>, code: u32) {
    match char::from_u32(code) {
        Some(character) => text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        None if (0xdc80..=0xdcff).contains(&code) => text.push(code as u8),
        None => text.extend([
            0xed,
            0x80 | (code >> 6 & 0x3f) as u8,
            0x80 | (code & 0x3f) as u8,
        ]),
    }
}

/// The number that exactly `count` hexadecimal digits at the start of `input` spell.
pub fn hex_prefix(input: &[u8], count: usize) -> Option<u32> {
    input.get(..count)?.iter().try_fold(0, |code, digit| {
        Some(code << 4 | char::from(*digit).to_digit(16)?)
    })
}

/// Reads the digits after `\u`, and the second half of a surrogate pair. Gives the code and its length.
pub fn unicode_escape(input: &[u8]) -> Option<(u32, usize)> {
    let first = hex_prefix(input, 4)?;
    match (
        first,
        input[4..]
            .strip_prefix(b"\\u")
            .and_then(|rest| hex_prefix(rest, 4)),
    ) {
        (0xd800..=0xdbff, Some(second @ 0xdc00..=0xdfff)) => {
            Some((0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00), 10))
        }
        _ => Some((first, 4)),
    }
}

type Step<T> = Result<T, &'static str>;

struct Reader<'a> {
    input: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn locate(&self, problem: &str) -> String {
        if self.at >= self.input.len() {
            return format!(
                "the JSON is truncated: it ends after {} bytes",
                self.input.len()
            );
        }
        let before = &self.input[..self.at];
        let line = 1 + before.iter().filter(|byte| **byte == b'\n').count();
        let column = 1 + before
            .iter()
            .rev()
            .take_while(|byte| **byte != b'\n')
            .count();
        format!("invalid JSON at line {line}, column {column}: {problem}")
    }

    fn peek(&mut self) -> Option<u8> {
        while matches!(self.input.get(self.at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            self.at += 1;
        }
        self.input.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.peek();
        self.eat_adjacent(&[byte])
    }

    fn eat_adjacent(&mut self, any_of: &[u8]) -> bool {
        let found = self
            .input
            .get(self.at)
            .is_some_and(|byte| any_of.contains(byte));
        self.at += usize::from(found);
        found
    }

    fn value(&mut self, depth: usize) -> Step<Value> {
        match self.peek() {
            Some(b'[' | b'{') if depth == MAX_DEPTH => Err("nesting deeper than 128 levels"),
            Some(b'[') => self.list(depth + 1),
            Some(b'{') => self.dict(depth + 1),
            Some(b'"') => self.string().map(Value::from_text_bytes),
            Some(b't') => self.word("true", Value::Bool(true)),
            Some(b'f') => self.word("false", Value::Bool(false)),
            Some(b'n') => self.word("null", Value::Null),
            Some(b'N') => self.word("NaN", Value::Float(f64::NAN)),
            Some(b'I') => self.word("Infinity", Value::Float(f64::INFINITY)),
            Some(b'-') if self.input.get(self.at + 1) == Some(&b'I') => {
                self.word("-Infinity", Value::Float(f64::NEG_INFINITY))
            }
            _ => self.number(),
        }
    }

    fn word(&mut self, word: &str, value: Value) -> Step<Value> {
        if word.bytes().all(|byte| self.eat_adjacent(&[byte])) {
            Ok(value)
        } else {
            Err("expected a value")
        }
    }

    fn list(&mut self, depth: usize) -> Step<Value> {
        let mut items = Vec::new();
        self.at += 1;
        while !self.eat(b']') {
            if !items.is_empty() && !self.eat(b',') {
                return Err("expected `,` or `]`");
            }
            items.push(self.value(depth)?);
        }
        Ok(Value::List(items))
    }

    fn dict(&mut self, depth: usize) -> Step<Value> {
        let mut dict = Dict::new();
        self.at += 1;
        while !self.eat(b'}') {
            if !dict.is_empty() && !self.eat(b',') {
                return Err("expected `,` or `}`");
            }
            if self.peek() != Some(b'"') {
                return Err("expected a key in double quotes");
            }
            let key = String::from_utf8_lossy(&self.string()?).into_owned();
            if !self.eat(b':') {
                return Err("expected `:`");
            }
            dict.insert(key, self.value(depth)?);
        }
        Ok(Value::Dict(dict))
    }

    fn digits(&mut self) -> Step<()> {
        let count = self.input[self.at..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        self.at += count;
        if count == 0 {
            Err("expected a value")
        } else {
            Ok(())
        }
    }

    fn number(&mut self) -> Step<Value> {
        let start = self.at;
        self.eat_adjacent(b"-");
        if !self.eat_adjacent(b"0") {
            self.digits()?;
        }
        let integer_end = self.at;
        if self.eat_adjacent(b".") {
            self.digits()?;
        }
        if self.eat_adjacent(b"eE") {
            self.eat_adjacent(b"+-");
            self.digits()?;
        }
        let text = String::from_utf8_lossy(&self.input[start..self.at]);
        if self.at == integer_end {
            return Ok(Value::from_digits(&text));
        }
        text.parse()
            .map(Value::Float)
            .map_err(|_| "expected a number")
    }

    fn string(&mut self) -> Step<Vec<u8>> {
        let mut text = Vec::new();
        self.at += 1;
        loop {
            let rest = &self.input[self.at..];
            let plain = rest
                .iter()
                .take_while(|byte| !matches!(byte, b'"' | b'\\' | 0..0x20))
                .count();
            text.extend_from_slice(&rest[..plain]);
            self.at += plain;
            if self.eat_adjacent(b"\"") {
                return Ok(text);
            }
            if !self.eat_adjacent(b"\\") {
                return Err("a line break or other control character inside a string");
            }
            let code = self.escape()?;
            push_code_point(&mut text, code);
        }
    }

    fn escape(&mut self) -> Step<u32> {
        let (code, length) = match &self.input[self.at..] {
            [byte @ (b'"' | b'\\' | b'/'), ..] => (u32::from(*byte), 0),
            [b'b', ..] => (8, 0),
            [b't', ..] => (9, 0),
            [b'n', ..] => (10, 0),
            [b'f', ..] => (12, 0),
            [b'r', ..] => (13, 0),
            [b'u', digits @ ..] if digits.len() < 4 => {
                self.at = self.input.len();
                return Err("truncated");
            }
            [b'u', digits @ ..] => {
                unicode_escape(digits).ok_or("`\\u` needs four hexadecimal digits")?
            }
            _ => return Err("an unknown escape; write a backslash as `\\\\`"),
        };
        self.at += 1 + length;
        Ok(code)
    }
}
