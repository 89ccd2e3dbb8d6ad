//! The cxxray engine: all that the page and the command line know about C++.
//!
//! Data flows one way: a [`Loader`] turns the bytes of a dump into a [`model`], and the model has
//! [`layout`]s. The engine touches no browser, file system or process.

pub mod casts;
pub mod layout;
pub mod model;
pub mod tree;

// These serve the page and the command line. They are no part of the API, and may change in any release.
#[doc(hidden)]
pub mod advice;
#[doc(hidden)]
pub mod codegen;
#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod explorer;
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod generators;
#[doc(hidden)]
pub mod objects;
#[doc(hidden)]
pub mod reflect;

mod archive;
mod diagram;
mod dump;
mod load;
mod merge;
mod order;
mod paths;
mod resolve;
mod sorting;
mod target;
mod utf16;

pub use archive::{ANNOTATIONS_SECTION, Archive, Sections};
pub use dump::{DUMP_COMMAND, DUMP_COMMAND_MSVC, LoadError};
pub use load::{Loader, ReadHeader};
pub use merge::Conflict;
