//! What one escape means, in any of the formats that modules write and that programs quote.
//!
//! Written by hand, since a library decodes a whole document in a format that it has been told. Here
//! the escapes stand in free text, and may be of any format.

use crate::value::escape::{control_character, hex_prefix, octal_prefix, unicode_escape};

/// What an escape stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Byte(u8),
    /// A character outside ASCII.
    CodePoint(u32),
    /// A space or a line break, written as a line break and indentation.
    Fold(u8),
    /// Nothing: one quoted part of a word ends, and the next begins.
    QuoteBoundary,
    /// Nothing: the text goes on in the next line.
    Continuation,
}

/// Is told each meaning of a spelling. There can be several, since formats disagree.
pub type Found<'a> = &'a mut dyn FnMut(Meaning);

/// Whether more bytes could make a spelling into an escape, or into a longer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Open,
    Closed,
}

/// Whether an escape can start with this byte.
pub fn is_sign(byte: u8) -> bool {
    is_doubled(byte) || matches!(byte, b'\\' | b'&' | b'+' | b'=' | b'[' | b'\n' | b'\r')
}

/// Whether some format escapes this byte by writing it twice.
fn is_doubled(byte: u8) -> bool {
    match byte {
        // SQL's strings and names, CSV and YAML.
        b'\'' | b'"' | b'`' | b']' => true,
        // printf, systemd, make and Compose.
        b'%' | b'$' => true,
        // Format strings, ODBC's connection strings and QEMU's options.
        b'{' | b'}' | b',' => true,
        _ => false,
    }
}

/// Reports what the whole of `spelling` means, if it is an escape.
pub fn decode(spelling: &[u8], found: Found<'_>) -> Progress {
    if let [first, second] = *spelling
        && first == second
        && is_doubled(first)
    {
        found(Meaning::Byte(first));
    }

    match spelling {
        // An HTML form.
        [b'+'] => finish(Some(Meaning::Byte(b' ')), found),
        [byte] => open_if(is_sign(*byte)),
        [b'\\', rest @ ..] => backslash(rest, found),
        [b'&', rest @ ..] => entity(rest, found),
        [b'\'' | b'"' | b']', ..] => quoting(spelling, found),
        [b'\n', rest @ ..] => folded_line(rest, found),
        [b'\r', b'\n'] => finish(Some(Meaning::Byte(b'\n')), found),
        // A URL, and mail's quoted-printable.
        [b'=', b'\n'] => finish(Some(Meaning::Continuation), found),
        [b'=', b'\r'] => Progress::Open,
        [b'=', b'\r', b'\n'] => finish(Some(Meaning::Continuation), found),
        [b'%' | b'=', digits @ ..] => hex(digits, 2, byte, found),
        // A glob or a regular expression, as in `[*]`.
        [b'[', inner] => open_if(inner.is_ascii_punctuation()),
        [b'[', inner, b']'] => finish(Some(Meaning::Byte(*inner)), found),
        _ => Progress::Closed,
    }
}

/// JSON, YAML, TOML, Rust, Python, C, shells, regular expressions, MySQL, LDAP, systemd and `.pgpass`.
fn backslash(escape: &[u8], found: Found<'_>) -> Progress {
    match escape {
        [b'x', digits @ ..] => {
            // It is a byte in C, and a character in YAML and in Python's strings.
            hex(digits, 2, character, found);
            hex(digits, 2, byte, found)
        }
        [b'u', b'{', digits @ .., b'}'] => finish(hex_number(digits).map(character), found),
        [b'u', b'{', digits @ ..] => open_if(digits.len() <= 6 && is_hex(digits)),
        [b'u', rest @ ..] => utf16(rest, found),
        [b'U', digits @ ..] => hex(digits, 8, character, found),
        [b'\n', indentation @ ..] => {
            if indentation.is_empty() {
                found(Meaning::Byte(b'\n'));
            }
            if is_indentation(indentation) {
                found(Meaning::Continuation);
            }
            open_if(is_indentation(indentation))
        }
        [single] => {
            if let Some(code) = named_by_letter(*single) {
                found(character(code));
            }
            if !single.is_ascii_alphanumeric() {
                found(Meaning::Byte(*single));
            }
            open_if(single.is_ascii_hexdigit())
        }
        // LDAP has two hexadecimal digits. Three octal ones may start the same way.
        [first, _] => {
            hex(escape, 2, byte, found);
            open_if(matches!(first, b'0'..=b'3'))
        }
        _ => finish(octal_prefix(escape, 3).map(byte), found),
    }
}

fn named_by_letter(letter: u8) -> Option<u32> {
    match letter {
        b'0' => Some(0),
        b'e' | b'E' => Some(0x1b),
        // systemd
        b's' => Some(0x20),
        // MySQL
        b'Z' => Some(0x1a),
        // YAML
        b'N' => Some(0x85),
        b'_' => Some(0xa0),
        b'L' => Some(0x2028),
        b'P' => Some(0x2029),
        _ => control_character(letter).map(u32::from),
    }
}

/// What follows `\u`: four digits, and after the first half of a surrogate pair the second.
fn utf16(rest: &[u8], found: Found<'_>) -> Progress {
    match unicode_escape(rest) {
        None => open_if(is_hex(rest)),
        Some((0xd800..=0xdbff, _)) => match &rest[4..] {
            [] | [b'\\'] => Progress::Open,
            [b'\\', b'u', digits @ ..] => open_if(digits.len() < 4 && is_hex(digits)),
            _ => Progress::Closed,
        },
        Some((code, _)) => finish(Some(character(code)), found),
    }
}

/// What follows `&` in XML and HTML.
fn entity(rest: &[u8], found: Found<'_>) -> Progress {
    const MAX_LENGTH: usize = "#x0010ffff".len();

    let code = match rest {
        [b'#', b'x' | b'X', digits @ .., b';'] => hex_number(digits),
        [b'#', digits @ .., b';'] => decimal_number(digits),
        [name @ .., b';'] => named_entity(name),
        [.., last] if last.is_ascii_alphanumeric() || rest == b"#" => {
            return open_if(rest.len() <= MAX_LENGTH);
        }
        _ => None,
    };
    finish(code.map(character), found)
}

/// HTML's names for the characters from U+00A0 to U+00FF, in order.
const LATIN_1_ENTITIES: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo \
    not shy reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 \
    frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc \
    Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave \
    Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil \
    egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml \
    divide oslash ugrave uacute ucirc uuml yacute thorn yuml";

fn named_entity(name: &[u8]) -> Option<u32> {
    let character = match name {
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"apos" => '\'',
        b"euro" => '€',
        _ => {
            let mut names = LATIN_1_ENTITIES.split(' ');
            let index = names.position(|known| known.as_bytes() == name)?;
            return Some(0xa0 + index as u32);
        }
    };
    Some(character.into())
}

/// Where a shell's word, or XML's CDATA, leaves its quotes for something that they cannot hold.
fn quoting(spelling: &[u8], found: Found<'_>) -> Progress {
    const SPELLINGS: [(&str, Meaning); 7] = [
        (r"'\''", Meaning::Byte(b'\'')),
        (r#"'"'"'"#, Meaning::Byte(b'\'')),
        ("''", Meaning::QuoteBoundary),
        ("'$'", Meaning::QuoteBoundary),
        ("'\"", Meaning::QuoteBoundary),
        ("\"'", Meaning::QuoteBoundary),
        ("]]><![CDATA[", Meaning::QuoteBoundary),
    ];

    let mut progress = Progress::Closed;
    for (known, meaning) in SPELLINGS {
        match known.as_bytes().strip_prefix(spelling) {
            Some([]) => found(meaning),
            Some(_) => progress = Progress::Open,
            None => {}
        }
    }
    progress
}

/// What follows a line break in YAML, which indents text and folds a long line at a space.
fn folded_line(rest: &[u8], found: Found<'_>) -> Progress {
    // Inside single quotes, a line break is written as an empty line.
    let after_empty_line = rest.strip_prefix(b"\n");
    let indentation = after_empty_line.unwrap_or(rest);
    if !is_indentation(indentation) {
        return Progress::Closed;
    }

    if !indentation.is_empty() {
        found(Meaning::Fold(b'\n'));
        if after_empty_line.is_none() {
            found(Meaning::Fold(b' '));
        }
    }
    Progress::Open
}

fn is_indentation(text: &[u8]) -> bool {
    text.iter().all(|byte| *byte == b' ')
}

/// An escape that ends in exactly `count` hexadecimal digits.
fn hex(digits: &[u8], count: usize, meaning: fn(u32) -> Meaning, found: Found<'_>) -> Progress {
    if digits.len() < count {
        return open_if(is_hex(digits));
    }
    finish(hex_prefix(digits, count).map(meaning), found)
}

fn is_hex(digits: &[u8]) -> bool {
    digits.iter().all(u8::is_ascii_hexdigit)
}

fn hex_number(digits: &[u8]) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

fn decimal_number(digits: &[u8]) -> Option<u32> {
    str::from_utf8(digits).ok()?.parse().ok()
}

fn byte(number: u32) -> Meaning {
    Meaning::Byte(number as u8)
}

fn character(code: u32) -> Meaning {
    if code < 0x80 {
        byte(code)
    } else {
        Meaning::CodePoint(code)
    }
}

fn finish(meaning: Option<Meaning>, found: Found<'_>) -> Progress {
    if let Some(meaning) = meaning {
        found(meaning);
    }
    Progress::Closed
}

fn open_if(can_go_on: bool) -> Progress {
    if can_go_on {
        Progress::Open
    } else {
        Progress::Closed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the spelling to `decode` a byte at a time, as the search does.
    fn meanings(spelling: &str) -> Vec<Meaning> {
        let spelling = spelling.as_bytes();
        for length in 1..spelling.len() {
            if decode(&spelling[..length], &mut |_| {}) == Progress::Closed {
                return Vec::new();
            }
        }
        let mut meanings = Vec::new();
        decode(spelling, &mut |meaning| meanings.push(meaning));
        meanings
    }

    #[test]
    fn each_dialect_is_decoded() {
        let apostrophes =
            r#"'' \' '\'' '"'"' %27 =27 \27 \047 \x27 \u0027 \u{27} &#39; &#x27; &apos; [']"#;
        for spelling in apostrophes.split(' ') {
            assert!(
                meanings(spelling).contains(&Meaning::Byte(b'\'')),
                "{spelling}"
            );
        }
        for spelling in r"\xff \u00ff \u{ff} \U000000FF &#255; &yuml;".split(' ') {
            assert!(
                meanings(spelling).contains(&Meaning::CodePoint(0xff)),
                "{spelling}"
            );
        }
        assert_eq!(meanings(r"\ud83d\ude00"), [Meaning::CodePoint(0x1f600)]);
    }

    #[test]
    fn other_text_means_nothing() {
        for spelling in r"aa \q \xZ1 \477 \u{} %2 %2g &; &#; &self; &#99999999999; [a]".split(' ') {
            assert_eq!(meanings(spelling), [], "{spelling}");
        }
    }
}
