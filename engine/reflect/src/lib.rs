//! Reflection in Rust, as the twin of the C++ runtime.
//!
//! The [`schema`] says what can be reflected, [`objects`] holds values of it, and [`formats`] reads and writes them.
//! [`raw`] reads the bytes of any type.

#![expect(missing_docs, clippy::len_without_is_empty, reason = "this crate is no part of the documented API")]

pub mod facts;
pub mod formats;
pub mod objects;
pub mod raw;
pub mod schema;
