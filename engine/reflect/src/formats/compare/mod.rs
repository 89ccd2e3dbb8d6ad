//! The values in which two checkpoints differ. It needs no types but those that the files describe.

mod align;
mod tree;
mod value;
mod walk;

pub use tree::Checkpoint;

use super::{Format, ReadError, Source, decode, parse};
use crate::facts::CHECKPOINT_MARK;

/// How far two floating-point numbers may be apart. Either bound is enough.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    pub absolute: f64,
    /// As a fraction of the larger.
    pub relative: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Difference {
    /// From a named object and through pointers. It is as in the old file, except for the last step of what was added.
    pub path: String,
    /// Nothing if it was added.
    pub old: Option<String>,
    /// Nothing if it was removed.
    pub new: Option<String>,
}

impl Checkpoint {
    /// Reads a file in any format but the image.
    pub fn read(bytes: &[u8]) -> Result<Self, Box<ReadError>> {
        let text = &*decode(bytes);
        parse(text, Source::File).and_then(Self::of).map_err(|fault| fault.locate(text).into())
    }

    /// Whether a file that starts so holds objects, as ours, ICG2's and Trick's do.
    pub fn is_start(start: &[u8]) -> bool {
        let text = decode(start);
        let has = |mark: &str| memchr::memmem::find(&text, mark.as_bytes()).is_some();
        match Format::of(&text) {
            Format::Checkpoint => has(CHECKPOINT_MARK) || has("// Variable Declarations."),
            Format::Json => {
                ["\"cxxray\":", "\"catalog\":", "\"objects\":"].into_iter().any(has)
                    && !has("TranslationUnitDecl")
            }
            Format::Graph | Format::Binary | Format::Image => true,
        }
    }

    pub fn differences(&self, new: &Self, tolerance: Tolerance) -> Vec<Difference> {
        walk::Walk::new(self, new, tolerance).run()
    }
}
