//! A set of strings to search for. A sorted list serves as the trie, so that a large secret costs
//! no more memory than its own bytes.
//!
//! Written by hand, since an automaton such as aho-corasick's takes many times that.

/// A longer pattern is sought as overlapping pieces, which bounds the work at each position.
const MAX_LENGTH: usize = 256;

/// The strings to search for.
pub struct Patterns {
    sorted: Vec<Vec<u8>>,
    /// For each first byte, where in `sorted` the patterns that start with it begin; then the end.
    buckets: Vec<usize>,
    /// Bytes that no pattern has, and that may stand anywhere inside a match.
    separators: &'static [u8],
    longest: usize,
}

/// The first `length` bytes of the patterns `first..end`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prefix {
    length: usize,
    first: usize,
    end: usize,
}

impl Patterns {
    pub fn new(patterns: &[Vec<u8>], separators: &'static [u8]) -> Self {
        let mut pieces = Vec::new();
        for pattern in patterns {
            pieces.extend(overlapping_pieces(pattern));
        }
        let sorted = distinct(pieces);

        let mut buckets = Vec::new();
        for byte in 0..=u8::MAX {
            buckets.push(sorted.partition_point(|pattern| pattern[0] < byte));
        }
        buckets.push(sorted.len());

        let longest = sorted.iter().map(Vec::len).max().unwrap_or(0);
        Self {
            sorted,
            buckets,
            separators,
            longest,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.sorted.iter().map(Vec::as_slice)
    }

    /// The length of the longest pattern.
    pub fn longest(&self) -> usize {
        self.longest
    }

    pub fn is_separator(&self, byte: u8) -> bool {
        self.separators.contains(&byte)
    }

    /// The prefix of one byte, if a pattern starts with it.
    pub fn start(&self, byte: u8) -> Option<Prefix> {
        let first = self.buckets[usize::from(byte)];
        let end = self.buckets[usize::from(byte) + 1];
        Prefix::unless_empty(1, first, end)
    }

    /// The prefix with one more byte, if a pattern goes on that way.
    pub fn extend(&self, prefix: Prefix, byte: u8) -> Option<Prefix> {
        let Prefix { length, first, end } = prefix;
        let candidates = &self.sorted[first..end];
        let before = candidates.partition_point(|pattern| pattern.get(length) < Some(&byte));
        let through = candidates.partition_point(|pattern| pattern.get(length) <= Some(&byte));
        Prefix::unless_empty(length + 1, first + before, first + through)
    }

    /// Whether the prefix is a whole pattern. Such a pattern sorts before the longer ones.
    pub fn is_whole(&self, prefix: Prefix) -> bool {
        self.sorted[prefix.first].len() == prefix.length
    }
}

impl Prefix {
    fn unless_empty(length: usize, first: usize, end: usize) -> Option<Self> {
        if first < end {
            Some(Self { length, first, end })
        } else {
            None
        }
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
