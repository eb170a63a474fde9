use std::collections::BinaryHeap;

/// By heapsort, since `sort` adds several kB to every executable for each type of item.
pub fn sorted<T: Ord>(items: Vec<T>) -> Vec<T> {
    BinaryHeap::from(items).into_sorted_vec()
}
