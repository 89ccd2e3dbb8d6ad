//! Live objects: their editor, their annotations and their files.

mod agreement;
mod annotations;
mod differential;
mod editing;
mod evolution;
mod files;
mod foreign_files;
mod generated;
mod images;
mod pointers;
mod portability;
mod preview;
mod programs;
mod saved;
mod schema;
mod support;
mod unasked;
