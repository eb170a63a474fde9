//! Pairing the items of two lists one to one, as many of them as can be.

use std::collections::HashMap;

use crate::Value;

/// Whether a stored item, the first, will do for a wanted one. It may do for several that differ.
pub type Matches<'a> = &'a dyn Fn(&Value, &Value) -> bool;

/// For each stored item, the position of the wanted one that it stands for.
pub fn pair(stored: &[Value], wanted: &[Value], matches: Matches<'_>) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        stored,
        wanted,
        matches,
        partners: vec![None; stored.len()],
        next: 0,
    };
    for position in pairing.pair_identical() {
        if !pairing.take_free(position) {
            pairing.take_from_another(position, &mut vec![false; stored.len()]);
        }
    }
    pairing.partners
}

struct Pairing<'a> {
    stored: &'a [Value],
    wanted: &'a [Value],
    matches: Matches<'a>,
    partners: Vec<Option<usize>>,
    /// Where the next search starts, so that lists in the same order take linear time.
    next: usize,
}

impl Pairing<'_> {
    /// Gives the positions of the wanted items that are left.
    fn pair_identical(&mut self) -> Vec<usize> {
        let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, item) in self.stored.iter().enumerate().rev() {
            by_text.entry(item.to_string()).or_default().push(index);
        }
        let mut left = Vec::new();
        for (position, item) in self.wanted.iter().enumerate() {
            match by_text.get_mut(&item.to_string()).and_then(Vec::pop) {
                Some(index) => self.partners[index] = Some(position),
                None => left.push(position),
            }
        }
        left
    }

    fn take_free(&mut self, position: usize) -> bool {
        for index in (self.next..self.stored.len()).chain(0..self.next) {
            if self.partners[index].is_none() && self.is_match(index, position) {
                self.partners[index] = Some(position);
                self.next = index;
                return true;
            }
        }
        false
    }

    /// Takes a stored item whose partner can have another instead.
    fn take_from_another(&mut self, position: usize, tried: &mut [bool]) -> bool {
        for index in 0..self.stored.len() {
            if let Some(partner) = self.partners[index]
                && !tried[index]
                && self.is_match(index, position)
            {
                tried[index] = true;
                if self.take_free(partner) || self.take_from_another(partner, tried) {
                    self.partners[index] = Some(position);
                    return true;
                }
            }
        }
        false
    }

    fn is_match(&self, index: usize, position: usize) -> bool {
        (self.matches)(&self.stored[index], &self.wanted[position])
    }
}
