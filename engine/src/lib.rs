//! The cxxray engine: all that the page and the command line know about C++.
//!
//! Data flows one way: bytes become declarations, declarations a [`model`], and the model has
//! layouts. The engine touches no browser, file system or process.

pub mod model;
pub mod reflect;
