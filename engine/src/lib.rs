//! The cxxray engine: all that the page and the command line know about C++.
//!
//! Data flows one way: a [`Loader`] turns the bytes of a dump into a [`model`], and the model has
//! [`layout`]s. The engine touches no browser, file system or process.

pub mod advice;
mod archive;
pub mod casts;
pub mod codegen;
pub mod compare;
mod diagram;
mod dump;
pub mod editor;
pub mod explorer;
pub mod formats;
pub mod generators;
pub mod layout;
mod load;
mod merge;
pub mod model;
pub mod objects;
mod order;
mod paths;
pub mod reflect;
mod resolve;
mod sorting;
mod target;
pub mod tree;
mod utf16;

pub use archive::{ANNOTATIONS_SECTION, Archive, Sections};
pub use dump::{DUMP_COMMAND, DUMP_COMMAND_MSVC, LoadError};
pub use load::{Loader, ReadHeader};
pub use merge::Conflict;
