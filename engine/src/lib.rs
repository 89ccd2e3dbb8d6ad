//! The cxxray engine.
