//! Pairing the items of two lists one to one, as many of them as can be.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::shape::{Shape, is_blank};
use crate::Value;
use crate::declaration::{FieldDecl, Kind, TypeDecl};

/// Whether a stored item, the first, will do for a wanted one. It may do for several that differ.
pub type Matches<'a> = &'a dyn Fn(&Value, &Value) -> bool;

/// Finds the items that may match another, without comparing it with each.
///
/// Two structs can only match if they agree in the fields that are compared by plain equality.
pub struct Lookup<'a> {
    items: &'a [Value],
    plain_fields: Vec<&'static str>,
    /// For each choice of fields, the positions of the items by their values in those.
    tables: HashMap<Vec<&'static str>, HashMap<String, Rc<Vec<usize>>>>,
}

impl<'a> Lookup<'a> {
    pub fn new(item: &TypeDecl, items: &'a [Value]) -> Self {
        let mut plain_fields = Vec::new();
        if let Shape::Block(declared) = Shape::of(item) {
            for field in declared.flat_fields() {
                if is_plain(field) {
                    plain_fields.push(field.name);
                }
            }
        }
        Self {
            items,
            plain_fields,
            tables: HashMap::new(),
        }
    }

    /// The positions, in order, of the items that have all the plain values that `other` has.
    pub fn candidates(&mut self, other: &Value) -> Rc<Vec<usize>> {
        let mut given = self.plain_fields.clone();
        given.retain(|name| !is_blank(&other[*name]));
        let values = |item: &Value| {
            let values: Value = given.iter().map(|name| item[*name].clone()).collect();
            values.to_string()
        };

        let table = self.tables.entry(given.clone()).or_insert_with(|| {
            let mut table: HashMap<String, Rc<Vec<usize>>> = HashMap::new();
            for (position, item) in self.items.iter().enumerate() {
                Rc::make_mut(table.entry(values(item)).or_default()).push(position);
            }
            table
        });
        table.get(&values(other)).cloned().unwrap_or_default()
    }
}

fn is_plain(field: &FieldDecl) -> bool {
    let has_one_spelling = !matches!(field.ty.kind, Kind::Raw | Kind::Float);
    matches!(Shape::of(&field.ty), Shape::Single)
        && has_one_spelling
        && field.property.compare.is_none()
}

/// About how many comparisons it takes to find the partners of the items that are not identical in both lists.
pub fn comparisons(item: &TypeDecl, stored: &[Value], wanted: &[Value]) -> usize {
    let mut count = 0;
    let mut among_stored = Lookup::new(item, stored);
    let mut among_wanted = Lookup::new(item, wanted);
    let (partners, unpaired) = pair_identical(stored, wanted);
    for position in unpaired {
        count += among_stored.candidates(&wanted[position]).len();
        count += among_wanted.candidates(&wanted[position]).len();
    }
    for (old, partner) in stored.iter().zip(partners) {
        if partner.is_none() {
            count += among_wanted.candidates(old).len();
        }
    }
    count
}

/// For each stored item, the position of the wanted one that it stands for.
pub fn pair(
    item: &TypeDecl,
    stored: &[Value],
    wanted: &[Value],
    matches: Matches<'_>,
) -> Vec<Option<usize>> {
    let (partners, unpaired) = pair_identical(stored, wanted);
    let mut pairing = Pairing {
        stored: Lookup::new(item, stored),
        wanted,
        matches,
        partners,
    };
    for position in unpaired {
        if !pairing.take_free(position) {
            pairing.take_from_another(position, &mut HashSet::new());
        }
    }
    pairing.partners
}

/// Gives the partners so far, and the positions of the wanted items that are left.
fn pair_identical(stored: &[Value], wanted: &[Value]) -> (Vec<Option<usize>>, Vec<usize>) {
    let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, item) in stored.iter().enumerate().rev() {
        by_text.entry(item.to_string()).or_default().push(index);
    }
    let mut partners = vec![None; stored.len()];
    let mut unpaired = Vec::new();
    for (position, item) in wanted.iter().enumerate() {
        match by_text.get_mut(&item.to_string()).and_then(Vec::pop) {
            Some(index) => partners[index] = Some(position),
            None => unpaired.push(position),
        }
    }
    (partners, unpaired)
}

struct Pairing<'a> {
    stored: Lookup<'a>,
    wanted: &'a [Value],
    matches: Matches<'a>,
    partners: Vec<Option<usize>>,
}

impl Pairing<'_> {
    fn take_free(&mut self, position: usize) -> bool {
        for &index in self.stored.candidates(&self.wanted[position]).iter() {
            if self.partners[index].is_none() && self.is_match(index, position) {
                self.partners[index] = Some(position);
                return true;
            }
        }
        false
    }

    /// Takes a stored item whose partner can have another instead.
    fn take_from_another(&mut self, position: usize, tried: &mut HashSet<usize>) -> bool {
        for &index in self.stored.candidates(&self.wanted[position]).iter() {
            if let Some(partner) = self.partners[index]
                && !tried.contains(&index)
                && self.is_match(index, position)
            {
                tried.insert(index);
                if self.take_free(partner) || self.take_from_another(partner, tried) {
                    self.partners[index] = Some(position);
                    return true;
                }
            }
        }
        false
    }

    fn is_match(&self, index: usize, position: usize) -> bool {
        (self.matches)(&self.stored.items[index], &self.wanted[position])
    }
}
