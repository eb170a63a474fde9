//! "Did you mean ..?" during constant evaluation. No crate's edit distance is a `const fn`.

use super::StructDecl;

/// A longer candidate is never suggested, since a `const fn` cannot allocate.
const MAX_LENGTH: usize = 63;

/// The nearest of several candidates to a misspelt name, if any is near.
#[derive(Clone, Copy)]
pub struct Suggestion<'a> {
    typed: &'a str,
    best: Option<&'a str>,
    /// A candidate must be nearer than this.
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

    /// The nearest of a struct's options.
    pub const fn among_options(typed: &'a str, options: &StructDecl) -> Self {
        let mut suggestion = Self::new(typed);
        suggestion.consider_options(options);
        suggestion
    }

    pub const fn best(&self) -> Option<&'a str> {
        self.best
    }

    pub const fn consider(&mut self, candidate: &'a str) {
        if candidate.len() > MAX_LENGTH {
            return;
        }
        let distance = edit_distance(self.typed.as_bytes(), candidate.as_bytes());
        if distance < self.distance {
            self.best = Some(candidate);
            self.distance = distance;
        }
    }

    const fn consider_options(&mut self, options: &StructDecl) {
        each!(field in options.fields => {
            match field.flattened() {
                Some(inner) => self.consider_options(inner),
                None => self.consider(field.name),
            }
            each!(choice in field.ty.choices => {
                if let Some(variant) = choice.options {
                    self.consider_options(variant);
                }
            });
        });
    }
}

/// Levenshtein's distance, ignoring case: how many letters must be added, dropped or replaced.
const fn edit_distance(typed: &[u8], candidate: &[u8]) -> usize {
    // `row[n]` is the distance from what has been read of `typed` to the first `n` of `candidate`.
    let mut row = [0; MAX_LENGTH + 1];
    let mut n = 0;
    while n <= candidate.len() {
        row[n] = n;
        n += 1;
    }
    each!(letter in typed => {
        let previous = row;
        row[0] += 1;
        let mut n = 1;
        while n <= candidate.len() {
            let mut replaced = previous[n - 1];
            if !letter.eq_ignore_ascii_case(&candidate[n - 1]) {
                replaced += 1;
            }
            let added_or_dropped = 1 + smaller(row[n - 1], previous[n]);
            row[n] = smaller(replaced, added_or_dropped);
            n += 1;
        }
    });
    row[candidate.len()]
}

const fn smaller(left: usize, right: usize) -> usize {
    if left < right { left } else { right }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_counts_edits() {
        assert_eq!(edit_distance(b"kitten", b"sitting"), 3);
        assert_eq!(edit_distance(b"State", b"state"), 0);
        assert_eq!(edit_distance(b"", b"abc"), 3);
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        let mut suggestion = Suggestion::new("presnt");
        suggestion.consider("latest");
        assert_eq!(suggestion.best(), None);
        suggestion.consider("present");
        assert_eq!(suggestion.best(), Some("present"));
    }
}
