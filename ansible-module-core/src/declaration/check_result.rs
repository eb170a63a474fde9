//! The text of a compile error, put together during constant evaluation.

const CAPACITY: usize = 480;

/// Empty when all is well. Generated code panics with any other, on the offending token.
pub struct CheckResult {
    text: [u8; CAPACITY],
    length: usize,
}

impl CheckResult {
    pub const OK: Self = Self {
        text: [0; CAPACITY],
        length: 0,
    };

    pub const fn error(parts: &[&str]) -> Self {
        Self::OK.and(parts)
    }

    pub const fn is_error(&self) -> bool {
        self.length > 0
    }

    pub const fn message(&self) -> &str {
        match std::str::from_utf8(self.text.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => "invalid declaration",
        }
    }

    /// Appends the parts that there is room for.
    pub const fn and(mut self, parts: &[&str]) -> Self {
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

    pub const fn and_number(self, number: i128) -> Self {
        (if number < 0 { self.and(&["-"]) } else { self }).and_digits(number.unsigned_abs())
    }

    const fn and_digits(self, number: u128) -> Self {
        let leading = if number >= 10 {
            self.and_digits(number / 10)
        } else {
            self
        };
        leading.and(&["0123456789"
            .split_at((number % 10) as usize)
            .1
            .split_at(1)
            .0])
    }

    pub const fn suggesting(self, suggestion: Suggestion<'_>) -> Self {
        match suggestion.best {
            Some(name) => self.and(&["; did you mean `", name, "`?"]),
            None => self,
        }
    }
}

/// The nearest of several candidates to a misspelt name, if any is near.
#[derive(Clone, Copy)]
pub struct Suggestion<'a> {
    typed: &'a str,
    best: Option<&'a str>,
    distance: usize,
}

impl<'a> Suggestion<'a> {
    pub const fn new(typed: &'a str) -> Self {
        Self {
            typed,
            best: None,
            distance: typed.len() / 3 + 2,
        }
    }

    pub const fn consider(&mut self, candidate: &'a str) {
        let distance = edit_distance(self.typed.as_bytes(), candidate.as_bytes());
        if distance < self.distance {
            (self.best, self.distance) = (Some(candidate), distance);
        }
    }
}

const fn edit_distance(left: &[u8], right: &[u8]) -> usize {
    let mut row = [0; 64];
    if right.len() >= row.len() {
        return usize::MAX;
    }
    let mut column = 0;
    while column <= right.len() {
        row[column] = column;
        column += 1;
    }
    each!(from in left => {
        let mut diagonal = row[0];
        row[0] += 1;
        column = 1;
        each!(to in right => {
            let replaced = diagonal + !from.eq_ignore_ascii_case(to) as usize;
            diagonal = row[column];
            let shifted = 1 + if row[column - 1] < diagonal { row[column - 1] } else { diagonal };
            row[column] = if replaced < shifted { replaced } else { shifted };
            column += 1;
        });
    });
    row[right.len()]
}
