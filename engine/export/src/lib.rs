//! The files of an export: the [`bundle`] of registration code and runtime, and what [`generators`] add to it.

#![expect(missing_docs, reason = "this crate is no part of the documented API")]

pub mod bundle;
pub mod generators;
