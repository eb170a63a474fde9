//! JSON as Python writes it: with `NaN`, `Infinity`, integers of any size and lone surrogates.
//!
//! Written by hand, since serde_json rejects or rounds those, and Ansible sends them.

use super::escape::{control_character, push_code_point, unicode_escape};
use super::{Dict, MAX_DEPTH, Value};

/// Parses one JSON value. An error gives a position and never quotes the input, which may hold secrets.
pub fn parse(input: &[u8]) -> Result<Value, String> {
    let mut reader = Reader { input, at: 0 };
    reader.document().map_err(|problem| reader.locate(problem))
}

/// What was read, or the problem at the reader's position.
type Step<T> = Result<T, &'static str>;

struct Reader<'a> {
    input: &'a [u8],
    /// The position of the next byte to read.
    at: usize,
}

impl Reader<'_> {
    /// The message for a problem at the current position.
    fn locate(&self, problem: &str) -> String {
        let length = self.input.len();
        if self.at >= length {
            return format!("the JSON is truncated: it ends after {length} bytes");
        }

        let mut line = 1;
        let mut column = 1;
        for &byte in &self.input[..self.at] {
            if byte == b'\n' {
                line += 1;
                column = 1;
            } else {
                column += 1;
            }
        }
        format!("invalid JSON at line {line}, column {column}: {problem}")
    }

    /// Skips white space, and returns the byte after it.
    fn peek(&mut self) -> Option<u8> {
        while matches!(self.input.get(self.at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            self.at += 1;
        }
        self.input.get(self.at).copied()
    }

    /// Skips white space, and then this byte if it comes next.
    fn eat(&mut self, byte: u8) -> bool {
        self.peek();
        self.eat_adjacent(&[byte])
    }

    /// Skips the very next byte if it is one of these.
    fn eat_adjacent(&mut self, any_of: &[u8]) -> bool {
        match self.input.get(self.at) {
            Some(byte) if any_of.contains(byte) => {
                self.at += 1;
                true
            }
            _ => false,
        }
    }

    fn document(&mut self) -> Step<Value> {
        let value = self.value(0)?;
        if self.peek().is_some() {
            return Err("unexpected text after the value");
        }
        Ok(value)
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
        for byte in word.bytes() {
            if !self.eat_adjacent(&[byte]) {
                return Err("expected a value");
            }
        }
        Ok(value)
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

    /// Skips one or more digits.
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

    /// Reads what follows a backslash, and returns the code point that it stands for.
    fn escape(&mut self) -> Step<u32> {
        let byte = match self.input.get(self.at) {
            Some(b'u') => return self.unicode_escape(),
            Some(&byte @ (b'"' | b'\\' | b'/')) => Some(byte),
            Some(&letter @ (b'b' | b't' | b'n' | b'f' | b'r')) => control_character(letter),
            _ => None,
        };
        let byte = byte.ok_or("an unknown escape; write a backslash as `\\\\`")?;
        self.at += 1;
        Ok(u32::from(byte))
    }

    /// Reads a `u` and its digits.
    fn unicode_escape(&mut self) -> Step<u32> {
        let digits = &self.input[self.at + 1..];
        if digits.len() < 4 {
            // At the end of the input, `locate` reports that the JSON is truncated.
            self.at = self.input.len();
            return Err("truncated");
        }
        let (code, length) = unicode_escape(digits).ok_or("`\\u` needs four hexadecimal digits")?;
        self.at += 1 + length;
        Ok(code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Value {
        parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn reads_what_only_python_writes() {
        assert!(read("NaN").as_f64().unwrap().is_nan());
        assert_eq!(read("-Infinity"), Value::Float(f64::NEG_INFINITY));
        assert_eq!(read("18446744073709551615"), Value::from(u64::MAX));
        assert_eq!(read(r#""\udce9""#), Value::Bytes(vec![0xe9]));
        assert_eq!(read(r#""\ud800""#), Value::Bytes(vec![0xed, 0xa0, 0x80]));
    }

    #[test]
    fn reads_escapes() {
        assert_eq!(
            read(r#""\b\f\n\/\u00e9\ud83d\ude00!""#),
            Value::from("\u{8}\u{c}\n/é😀!")
        );
    }

    #[test]
    fn an_error_gives_the_position() {
        let cases = [
            ("[1,\n 2 3]", "line 2, column 4: expected `,` or `]`"),
            ("01", "column 2: unexpected text after the value"),
            (r#""\a""#, "column 3: an unknown escape"),
            (r#""\u00"#, "it ends after 5 bytes"),
            (&"[".repeat(200), "column 129: nesting deeper"),
        ];
        for (text, expected) in cases {
            let error = parse(text.as_bytes()).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
