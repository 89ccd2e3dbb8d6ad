//! Finds a dump's header among dropped files, whose paths start at the dropped folder and not at the root.

use std::cell::OnceCell;
use std::cmp::Reverse;

use cxxray_model::{Model, Order};

use crate::Originals;

/// The user's headers as a file system has them, for a reader that tries paths at which there may be none.
pub(crate) struct HeaderTree<'a> {
    model: &'a Model,
    originals: &'a dyn Originals,
    /// The path in the dump and the dropped path of each header that has both.
    known: OnceCell<Vec<(&'a str, String)>>,
}

impl<'a> HeaderTree<'a> {
    pub(crate) fn new(model: &'a Model, originals: &'a dyn Originals) -> Self {
        Self { model, originals, known: OnceCell::new() }
    }

    pub(crate) fn read(&self, path: &str) -> Option<Vec<u8>> {
        let is_there = self.originals.dropped_path(path).is_none_or(|dropped| self.lies_at(&dropped, path));
        is_there.then(|| self.originals.header(path))?
    }

    /// A path that the dump does not name must lead to a file that no other does, in a folder that the dump shows.
    fn lies_at(&self, dropped: &str, path: &str) -> bool {
        let known = self.known.get_or_init(|| {
            let paths = self.model.files().map(|(_, file)| file.path.as_str());
            paths.filter_map(|path| Some((path, self.originals.dropped_path(path)?))).collect()
        });
        known.iter().any(|it| it.0 == path)
            || known.iter().all(|it| it.1 != dropped)
                && known.iter().any(|it| starts(it.0, &it.1) == starts(path, dropped))
    }
}

/// The steps of two paths before the end that they share.
fn starts<'a>(left: &'a str, right: &'a str) -> [Vec<&'a str>; 2] {
    let shared = left.rsplit('/').zip(right.rsplit('/')).take_while(|(left, right)| left == right).count();
    [left, right].map(|path| path.rsplit('/').skip(shared).collect())
}

/// Which of the `dropped` paths is the file that a dump knows as `wanted`, if one clearly is.
///
/// One path must be the end of the other. The dropped folder itself may have another name, provided that
/// a folder inside it matches too.
pub fn find_header<'a>(wanted: &str, dropped: impl Iterator<Item = &'a str>) -> Option<usize> {
    let steps = |path: &'_ str| path.rsplit('/').take_while(|step| *step != "..").count();
    let rank = |path: &str| {
        let shared =
            wanted.rsplit('/').zip(path.rsplit('/')).take_while(|(ours, theirs)| ours == theirs).count();
        let unshared = (shared > 0).then(|| steps(path) - shared)?;
        (shared == steps(wanted) || unshared == 0 || unshared == 1 && shared > 1)
            .then_some((Reverse(shared), unshared))
    };
    let mut matches: Vec<_> =
        dropped.enumerate().filter_map(|(index, path)| Some((rank(path)?, index))).collect();
    matches.order();
    match matches[..] {
        [(best, _), (next, _), ..] if best == next => None,
        _ => matches.first().map(|&(_, index)| index),
    }
}

#[cfg(test)]
mod tests {
    use super::find_header;

    fn found<'a>(wanted: &str, dropped: &[&'a str]) -> Option<&'a str> {
        find_header(wanted, dropped.iter().copied()).map(|index| dropped[index])
    }

    #[test]
    fn paths_match_by_their_ends() {
        let dropped = ["game/types.h", "game/net/types.h", "game/gfx/types.h", "loose.h"];
        assert_eq!(found("/home/me/game/net/types.h", &dropped), Some("game/net/types.h"));
        assert_eq!(found("/build/checkout/net/types.h", &dropped), Some("game/net/types.h"));
        assert_eq!(found("../gfx/types.h", &dropped), Some("game/gfx/types.h"));
        assert_eq!(found("types.h", &dropped), Some("game/types.h"));
        assert_eq!(found("C:/src/loose.h", &dropped), Some("loose.h"));
    }

    #[test]
    fn a_namesake_in_another_folder_is_no_match() {
        assert_eq!(found("/game/audio/types.h", &["game/types.h", "game/net/types.h"]), None);
        assert_eq!(found("types.h", &["game/net/types.h", "game/gfx/types.h"]), None);
    }
}
