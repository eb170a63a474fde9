//! A search for many strings at once. A sorted list serves as the trie, so that a large secret
//! costs no more memory than its own bytes.

use std::ops::Range;

/// A longer pattern is sought as overlapping pieces, which bounds the work at each position.
const MAX_LENGTH: usize = 256;

pub struct Patterns {
    sorted: Vec<Vec<u8>>,
    /// For each first byte, the patterns that start with it.
    buckets: Vec<Range<usize>>,
    longest: usize,
}

impl Patterns {
    pub fn new(patterns: Vec<Vec<u8>>) -> Self {
        let pieces = |pattern: &Vec<u8>| {
            let last = pattern.len().saturating_sub(MAX_LENGTH);
            let starts = (0..last).step_by(MAX_LENGTH - 1).chain([last]);
            Vec::from_iter(
                starts.map(|start| pattern[start..pattern.len().min(start + MAX_LENGTH)].to_vec()),
            )
        };
        let sorted = distinct(patterns.iter().flat_map(pieces).collect());
        let start = |byte: usize| sorted.partition_point(|pattern| usize::from(pattern[0]) < byte);
        let buckets = (0..256).map(|byte| start(byte)..start(byte + 1)).collect();
        Self {
            longest: sorted.iter().map(Vec::len).max().unwrap_or(0),
            sorted,
            buckets,
        }
    }

    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The longest match at every position that has one.
    pub fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        if self.sorted.is_empty() {
            return Vec::new();
        }
        (0..text.len())
            .filter_map(|start| Some(start..start + self.longest_prefix(&text[start..])?))
            .collect()
    }

    fn longest_prefix(&self, text: &[u8]) -> Option<usize> {
        let mut candidates = &self.sorted[self.buckets[usize::from(text[0])].clone()];
        let mut longest = None;
        // Every candidate agrees with the text on its first `depth` bytes.
        for depth in 1.. {
            match candidates {
                [] => break,
                [only] => return text.starts_with(only).then_some(only.len()).or(longest),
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

/// In order, with neither repeats nor empty ones.
pub fn distinct(mut texts: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    texts.retain(|text| !text.is_empty());
    texts.sort_unstable();
    texts.dedup();
    texts
}
