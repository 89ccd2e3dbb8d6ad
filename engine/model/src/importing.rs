//! The methods of [`Model`] whose work `cxxray-import` does.

use crate::Model;

/// Lets [`Model`] have methods that a later crate carries out. It has one implementation, in
/// `cxxray-import`, from which the compiler infers both parameters.
#[doc(hidden)]
pub trait Import<LoadError, Conflict>: Sized {
    fn read_dump(dump: &[u8]) -> Result<Self, LoadError>;
    fn add_model(&mut self, other: &Self) -> Result<(), LoadError>;
    fn find_conflicts(&self) -> Vec<Conflict>;
}

impl Model {
    /// Loads a dump that is already in memory.
    pub fn from_dump<LoadError, Conflict>(dump: &[u8]) -> Result<Self, LoadError>
    where
        Self: Import<LoadError, Conflict>,
    {
        Self::read_dump(dump)
    }

    /// Adds the types of another model. Ids in this one stay valid, and an error leaves it as it was.
    ///
    /// The other's [`DumpSpan::input`](crate::DumpSpan::input)s are numbered after this one's.
    pub fn merge<LoadError, Conflict>(&mut self, other: &Self) -> Result<(), LoadError>
    where
        Self: Import<LoadError, Conflict>,
    {
        self.add_model(other)
    }

    /// The names that have different definitions in the translation units of this model.
    pub fn conflicts<LoadError, Conflict>(&self) -> Vec<Conflict>
    where
        Self: Import<LoadError, Conflict>,
    {
        self.find_conflicts()
    }
}
