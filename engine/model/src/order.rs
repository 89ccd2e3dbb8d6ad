//! Stable sorting with one copy of the algorithm.
//!
//! The standard library compiles its sort anew for each call, and those copies were a twentieth of the site's download.

use std::cmp::Ordering;

/// Each method does what the one with `sort` in its name does.
#[expect(missing_docs, reason = "the standard library describes them")]
pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|left, right| key(left).cmp(&key(right)));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sources(self.len(), &mut |left, right| compare(&self[left], &self[right]));
        permute(sources, &mut |left, right| self.swap(left, right));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sources(self.len(), &mut |left, right| keys[left].cmp(&keys[right]));
        permute(sources, &mut |left, right| self.swap(left, right));
    }
}

/// For each position, where its item is now. Nothing, if all are in order.
fn sources(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&left, &right| compare(left, right));
    sources
}

fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut position = start;
        loop {
            let source = std::mem::replace(&mut sources[position], position);
            if source == start || source == position {
                break;
            }
            swap(position, source);
            position = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn every_short_list_ends_as_a_stable_sort_leaves_it() {
        for code in 0..4_usize.pow(6) {
            let mut expected: Vec<(usize, usize)> =
                (0..6).map(|place| (code >> (2 * place) & 3, place)).collect();
            let (mut plain, mut cached) = (expected.clone(), expected.clone());
            expected.sort_by_key(|it| it.0);
            plain.order_by_key(|it| it.0);
            cached.order_by_cached_key(|it| it.0);
            assert_eq!((&plain, &cached), (&expected, &expected));
        }
    }
}
