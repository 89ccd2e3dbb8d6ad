//! From files to a model: dumps, the headers that complete them, and `.cxxray` files.
//!
//! A [`Loader`] takes bytes. `dump` reads them into units, `resolve` makes a model of each, and `merge` joins those.

mod archive;
pub mod ast;
mod compile;
mod dump;
#[doc(hidden)]
pub mod front_end;
pub mod graphviz;
mod load;
mod merge;
#[doc(hidden)]
pub mod probe;
mod resolve;
#[doc(hidden)]
pub mod text;

pub use archive::work as stored_work;
pub use archive::{
    ANNOTATIONS_SECTION, Archive, CODE_SECTIONS, GENERATORS_SECTION, OBJECTS_SECTION, Sections, add_part,
    parts_of,
};
#[doc(hidden)]
pub use compile::{AskClang, Compile};
pub use dump::{DUMP_COMMAND, DUMP_COMMAND_MSVC, LoadError};
pub use load::Loader;
pub use merge::{Conflict, conflicts};
pub use resolve::ReadHeader;
