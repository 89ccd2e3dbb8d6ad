//! A sort for the page's few short lists. The standard one would add kilobytes to the site at each call.

pub(crate) fn sorted<T>(items: impl IntoIterator<Item = T>, is_before: fn(&T, &T) -> bool) -> Vec<T> {
    let mut sorted = Vec::new();
    for item in items {
        sorted.insert(sorted.partition_point(|other| !is_before(&item, other)), item);
    }
    sorted
}
