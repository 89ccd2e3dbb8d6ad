//! The comments that start and end a checkpoint of ours.

use memchr::memmem;

use crate::facts::{CHECKPOINT_END, CHECKPOINT_MARK, CHECKPOINT_VERSION};
use crate::formats::statement::Fault;
use crate::objects::Problem;

/// Whether the text has marks. They may show that it was cut short, or is of a later version.
pub(super) fn check(text: &[u8]) -> Result<bool, Fault> {
    let starts_line = |&at: &usize| {
        text[..at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|byte| b"\r\n".contains(byte))
    };
    let (mut is_open, mut is_marked) = (false, false);
    for at in memmem::find_iter(text, CHECKPOINT_MARK).filter(starts_line) {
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
