//! The `cxxray` command.

fn main() {}
