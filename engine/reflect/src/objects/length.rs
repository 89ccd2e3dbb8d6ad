//! `[Length(...)]`: how many elements a program will expect behind a pointer.

use super::{Found, Node, Objects, Place};
use crate::schema::evaluate_length;

impl Objects {
    /// The count that the annotation of the pointer at a place gives, where objects can tell it.
    pub fn annotated_length(&self, place: &Place) -> Option<f64> {
        let expression = self.node(place)?.member?.annotations.length.as_ref()?;
        let mut owner = place.split()?.0;
        while self.node(&owner)?.shape().is_none() {
            owner = owner.split()?.0;
        }
        let owner = self.path(&owner);
        evaluate_length(expression, &mut |sibling| match self
            .resolve(&format!("{owner}.{sibling}"), |name| self.roster().find(name))
            .ok()?
        {
            Found::Address(address) => self.node(&address.place)?.scalar_text().parse().ok(),
            Found::Constant => None,
        })
    }

    /// How many elements lie side by side from a place on.
    pub fn elements_from(&self, place: &Place) -> u64 {
        let in_list =
            place.split().and_then(|(list, index)| self.node(&list).and_then(Node::len)?.checked_sub(index));
        in_list.unwrap_or(1)
    }
}
