//! The binary checkpoint, which `docs/reference/binary.md` specifies.

mod parse;
mod write;

pub(super) use parse::{check, parse};
pub(super) use write::write;

use crate::objects::Storage;

/// The storages by their numbers in a heading.
const STORAGES: [Storage; 4] = [Storage::Local, Storage::Extern, Storage::Adopted, Storage::Static];
