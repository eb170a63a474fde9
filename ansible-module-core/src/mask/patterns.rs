//! A search for many strings at once. A sorted list serves as the trie, so that a large secret
//! costs no more memory than its own bytes.
//!
//! Written by hand, since an automaton such as aho-corasick's takes many times that.

use std::ops::Range;

/// A longer pattern is sought as overlapping pieces, which bounds the work at each position.
const MAX_LENGTH: usize = 256;

/// The strings to search for.
pub struct Patterns {
    sorted: Vec<Vec<u8>>,
    /// For each first byte, where in `sorted` the patterns that start with it stand.
    buckets: Vec<Range<usize>>,
    longest: usize,
}

impl Patterns {
    pub fn new(patterns: Vec<Vec<u8>>) -> Self {
        let mut pieces = Vec::new();
        for pattern in &patterns {
            pieces.extend(overlapping_pieces(pattern));
        }
        let sorted = distinct(pieces);

        let mut buckets = Vec::new();
        for byte in 0..=u8::MAX {
            let start = sorted.partition_point(|pattern| pattern[0] < byte);
            let end = sorted.partition_point(|pattern| pattern[0] <= byte);
            buckets.push(start..end);
        }

        let longest = sorted.iter().map(Vec::len).max().unwrap_or(0);
        Self {
            sorted,
            buckets,
            longest,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    /// The length of the longest possible match.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The longest match at every position that has one.
    pub fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for start in 0..text.len() {
            if let Some(length) = self.longest_prefix(&text[start..]) {
                found.push(start..start + length);
            }
        }
        found
    }

    /// The length of the longest pattern that the text starts with.
    fn longest_prefix(&self, text: &[u8]) -> Option<usize> {
        let bucket = self.buckets[usize::from(text[0])].clone();
        let mut candidates = &self.sorted[bucket];
        let mut longest = None;

        // Every candidate agrees with the text on its first `depth` bytes.
        for depth in 1.. {
            match candidates {
                [] => break,
                [only] if text.starts_with(only) => return Some(only.len()),
                [_] => break,
                // A candidate that ends here sorts before the others.
                [first, ..] if first.len() == depth => longest = Some(depth),
                _ => {}
            }

            let Some(next) = text.get(depth) else { break };
            let start = candidates.partition_point(|pattern| pattern.get(depth) < Some(next));
            let end = candidates.partition_point(|pattern| pattern.get(depth) <= Some(next));
            candidates = &candidates[start..end];
        }
        longest
    }
}

/// Cuts a long pattern into pieces of `MAX_LENGTH`. They overlap, so that their matches merge into one.
fn overlapping_pieces(pattern: &[u8]) -> Vec<Vec<u8>> {
    let last_start = pattern.len().saturating_sub(MAX_LENGTH);
    let mut pieces = Vec::new();
    for start in (0..last_start).step_by(MAX_LENGTH - 1) {
        pieces.push(pattern[start..start + MAX_LENGTH].to_vec());
    }
    pieces.push(pattern[last_start..].to_vec());
    pieces
}

/// In order, with neither repeats nor empty ones.
pub fn distinct(mut texts: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    texts.retain(|text| !text.is_empty());
    texts.sort_unstable();
    texts.dedup();
    texts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_longest_match_at_each_position() {
        let patterns = Patterns::new(["ab", "abcd", "abce", "bc", ""].map(Vec::from).into());
        assert_eq!(patterns.find(b"abcd abcx a"), [0..4, 1..3, 5..7, 6..8]);
    }

    #[test]
    fn the_pieces_of_a_long_pattern_cover_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let pattern: Vec<u8> = (0..600).map(|_| random.u8(..)).collect();
        let patterns = Patterns::new(vec![pattern.clone()]);
        assert_eq!(patterns.find(&pattern), [0..256, 255..511, 344..600]);
    }
}
