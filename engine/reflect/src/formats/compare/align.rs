//! Which elements of two lists are the same ones.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// Past so many comparisons, changed elements are matched by their positions.
const MAX_COMPARISONS: usize = 4_000_000;

/// For each old element, the index of the new one.
pub(super) type Alignment = Vec<Option<usize>>;

pub(super) fn by_position(old_count: usize, new_count: usize) -> Alignment {
    (0..old_count).map(|index| (index < new_count).then_some(index)).collect()
}

pub(super) fn by_key(old: &[u64], new: &[u64]) -> Alignment {
    let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
    new.iter().enumerate().for_each(|(index, key)| waiting.entry(*key).or_default().push_back(index));
    old.iter().map(|key| waiting.get_mut(key)?.pop_front()).collect()
}

/// Each fingerprint that a list has once, with its index.
pub(super) fn unique(prints: impl Iterator<Item = u64>) -> FxHashMap<u64, usize> {
    let mut indices = FxHashMap::default();
    prints.enumerate().for_each(|(index, print)| {
        _ = indices.entry(print).and_modify(|it| *it = None).or_insert(Some(index))
    });
    indices.into_iter().filter_map(|(print, index)| Some((print, index?))).collect()
}

/// Unchanged elements are matched by their fingerprints, and those between by how little they differ. Also returns
/// the old indices of the ones that have moved past others.
pub(super) fn by_content(
    old: &[u64],
    new: &[u64],
    distance: impl Fn(usize, usize) -> usize,
) -> (Alignment, Vec<usize>) {
    let (in_old, in_new) = (unique(old.iter().copied()), unique(new.iter().copied()));
    let mut alignment: Alignment =
        old.iter().map(|print| in_old.get(print).and(in_new.get(print)).copied()).collect();
    let twins: Vec<(usize, usize)> =
        alignment.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))).collect();
    let anchors = longest_ascent(&twins);
    let moved = twins.iter().filter(|twin| anchors.binary_search(twin).is_err()).map(|twin| twin.0).collect();
    let mut is_taken = vec![false; new.len()];
    twins.iter().for_each(|twin| is_taken[twin.1] = true);
    let mut start = (0, 0);
    for end in anchors.into_iter().chain([(old.len(), new.len())]) {
        let free = |range: Range<usize>, is_free: &dyn Fn(usize) -> bool| {
            range.filter(|&it| is_free(it)).collect::<Vec<_>>()
        };
        let (olds, news) =
            (free(start.0..end.0, &|it| alignment[it].is_none()), free(start.1..end.1, &|it| !is_taken[it]));
        let distance =
            |left: usize, right: usize| if old[left] == new[right] { 0 } else { distance(left, right) };
        if olds.len() <= news.len() {
            nearest(&olds, &news, distance).for_each(|(old, new)| alignment[old] = Some(new));
        } else {
            nearest(&news, &olds, |new, old| distance(old, new))
                .for_each(|(new, old)| alignment[old] = Some(new));
        }
        start = (end.0 + 1, end.1 + 1);
    }
    (alignment, moved)
}

/// The most of the pairs whose second parts ascend.
fn longest_ascent(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let (mut ends, mut before): (Vec<usize>, _) = (Vec::new(), vec![None; pairs.len()]);
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        ends.resize(ends.len().max(length + 1), 0);
        ends[length] = index;
    }
    let mut ascent: Vec<_> = std::iter::successors(ends.last().copied(), |&index| before[index])
        .map(|index| pairs[index])
        .collect();
    ascent.reverse();
    ascent
}

/// Gives each of `few` one of `many`, in order, so that they differ least.
fn nearest<'a>(
    few: &'a [usize],
    many: &'a [usize],
    distance: impl Fn(usize, usize) -> usize,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let spare = many.len() - few.len();
    let width =
        if spare == 0 || few.len().saturating_mul(spare + 1) > MAX_COMPARISONS { 0 } else { spare + 1 };
    // For each of the few, the least total with at most so many of the others passed over before it.
    let mut totals = vec![0; width];
    let mut rows = Vec::with_capacity(few.len() * width);
    for (index, &item) in few.iter().enumerate() {
        for passed in 0..width {
            let total = totals[passed] + distance(item, many[index + passed]);
            totals[passed] = if passed == 0 { total } else { total.min(totals[passed - 1]) };
        }
        rows.extend_from_slice(&totals);
    }
    let mut passed = width.saturating_sub(1);
    (0..few.len()).rev().map(move |index| {
        while passed > 0 && rows[index * width + passed - 1] == rows[index * width + passed] {
            passed -= 1;
        }
        (few[index], many[index + passed])
    })
}
