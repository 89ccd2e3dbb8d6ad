//! The comments that start and end a checkpoint of ours.

use std::ops::Range;

use memchr::memmem;

use crate::facts::{CATALOG_MARK, CHECKPOINT_END, CHECKPOINT_MARK, CHECKPOINT_VERSION};
use crate::formats::catalog::Catalog;
use crate::formats::statement::Fault;
use crate::objects::Problem;

/// Whether the text has marks. They may show that it was cut short, or is of a later version.
pub(super) fn check(text: &[u8]) -> Result<bool, Fault> {
    let (mut is_open, mut is_marked) = (false, false);
    for at in lines_with(text, CHECKPOINT_MARK) {
        let rest = &text[at + CHECKPOINT_MARK.len()..];
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if rest.starts_with(CHECKPOINT_END.as_bytes()) {
            is_open = false;
        } else if digits > 0 {
            let version = String::from_utf8_lossy(&rest[..digits]).parse().unwrap_or(u32::MAX);
            if is_open || version > CHECKPOINT_VERSION {
                return Err(Fault::new(at, if is_open { Problem::NoEndMark } else { Problem::LaterVersion }));
            }
            (is_open, is_marked) = (true, true);
        }
    }
    if is_open { Err(Problem::NoEndMark.into()) } else { Ok(is_marked) }
}

/// A catalog holds from the mark before it to the mark after it.
pub(super) fn catalogs(text: &[u8]) -> Result<Vec<(Range<usize>, Catalog)>, Fault> {
    let bounds: Vec<usize> =
        [0].into_iter().chain(lines_with(text, CHECKPOINT_MARK)).chain([text.len() + 1]).collect();
    let mut catalogs = Vec::new();
    for range in bounds.windows(2).map(|pair| pair[0]..pair[1]) {
        let section = &text[range.start..range.end.min(text.len())];
        let entry =
            |at: usize| section[at + CATALOG_MARK.len()..].split(|byte| b"\r\n".contains(byte)).next();
        let entries: Vec<&[u8]> = lines_with(section, CATALOG_MARK).filter_map(entry).collect();
        if !entries.is_empty() {
            catalogs.push((range.clone(), Catalog::parse(&entries.join(&b'\n'), range.end)?));
        }
    }
    Ok(catalogs)
}

/// Where each line starts that starts with a mark.
fn lines_with<'t>(text: &'t [u8], mark: &'static str) -> impl Iterator<Item = usize> + 't {
    let starts_line = |&at: &usize| {
        text[..at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|byte| b"\r\n".contains(byte))
    };
    memmem::find_iter(text, mark).filter(starts_line)
}
