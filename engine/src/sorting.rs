//! Stable sorts that share their code. The standard ones cost the site 5 KB at each call.

use std::cmp::Ordering;

pub(crate) trait Sort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (left, right) in swaps(self.len(), &mut |left, right| compare(&self[left], &self[right])) {
            self.swap(left, right);
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        for (left, right) in swaps(self.len(), &mut |left, right| keys[left].cmp(&keys[right])) {
            self.swap(left, right);
        }
    }
}

pub(crate) trait CollectTree: Iterator + Sized {
    /// As `collect`, which for a B-tree would bring a sort of its own.
    fn collect_tree<C: Default + Extend<Self::Item>>(self) -> C {
        let mut tree = C::default();
        tree.extend(self);
        tree
    }
}

impl<I: Iterator> CollectTree for I {}

/// The swaps that sort a list, given how the items at two indices compare.
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&left, &right| compare(left, right));
    let mut swaps = Vec::new();
    for start in 0..length {
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            swaps.push((at, source));
            at = source;
        }
        sources[at] = at;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::Sort;

    #[test]
    fn sorts_and_keeps_equal_items_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..100 {
            let mut items: Vec<(u8, usize)> = (0..length).map(|index| (random.u8(..9), index)).collect();
            let expected = std::collections::BTreeSet::from_iter(items.clone());
            items.order_by_key(|item| item.0);
            assert_eq!(items, Vec::from_iter(expected));
        }
    }
}
