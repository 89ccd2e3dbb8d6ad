//! Raw bytes as the values of a type.
//!
//! It rests on the layouts alone, so it reads every member, whether or not that can be reflected.

mod hex;
mod json;
mod leaf;
mod pattern;

pub use hex::{first_digits, parse_count, parse_hex};
pub use leaf::Leaf;
pub use pattern::Pattern;

/// Why bytes cannot be read as a type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RawError {
    #[error("The layout of {0} is not known, so no bytes can be read as one. Its layout says why.")]
    UnknownLayout(String),
    #[error("{0} has no size, so no bytes can be read as one.")]
    Empty(String),
    #[error(
        "{0} has too many members, or they nest too deeply, to be read from bytes. Pick one of its parts."
    )]
    TooComplex(String),
    #[error("Line {0}: `{1}` is not bytes in hexadecimal. Give two digits for each byte, as in `7f 45 4c`.")]
    NotHex(usize, String),
    #[error("Line {0}: the `*` stands for lines that were left out. Run hexdump with -v, or xxd without -a.")]
    Squeezed(usize),
    #[error("`{0}` is no offset or count. Give a whole number, as in 64 or 0x40.")]
    NotCount(String),
}
