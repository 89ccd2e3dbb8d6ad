//! Orders things after those that they need, without recursion.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// `roots` and all that they need, each after its needs. A cycle, which only damaged input has, is cut anywhere.
pub fn needs_first<T: Copy + Eq + Hash>(
    roots: impl IntoIterator<Item = T>,
    mut needs: impl FnMut(T) -> Vec<T>,
) -> Vec<T> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = Vec::new();
    for root in roots {
        pending.push((root, false));
        while let Some((item, is_ready)) = pending.pop() {
            if is_ready {
                order.push(item);
            } else if seen.insert(item) {
                pending.push((item, true));
                pending.extend(needs(item).into_iter().rev().map(|needed| (needed, false)));
            }
        }
    }
    order
}
