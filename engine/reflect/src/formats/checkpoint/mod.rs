//! The checkpoint text, which `docs/reference/checkpoints.md` specifies.

mod marks;
mod parse;
mod path;
mod write;

pub(super) use parse::parse;
pub(super) use write::write;
