//! The checkpoint text, which `docs/reference/checkpoints.md` specifies.

mod parse;
mod write;

pub(super) use parse::parse;
pub(super) use write::write;

const RESIZE: &str = "RESIZE_STL";
const SELECT: &str = "SELECT_STL";
