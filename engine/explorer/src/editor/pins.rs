//! Keeps the rows of a set or a map where they are while the user types in it, though a new key puts it in a new order.
//!
//! A row's id then has the index that is shown, and the value's path has the actual one.

use cxxray_model::Order;

#[derive(Default)]
pub(super) struct Pins(
    /// Outermost first.
    Vec<Pin>,
);

struct Pin {
    /// The id of the container's row.
    container: String,
    /// The actual index for each that is shown.
    order: Vec<u64>,
}

impl Pins {
    /// Notes that the elements of a container have gone to new indices.
    pub(super) fn follow(&mut self, container: String, moves: &[u64]) {
        match self.0.iter_mut().find(|pin| pin.container == container) {
            Some(pin) => pin.order.iter_mut().for_each(|index| *index = moves[*index as usize]),
            None => self.0.push(Pin { container, order: moves.to_vec() }),
        }
        self.0.order_by_key(|pin| pin.container.len());
    }

    /// Takes out those that do not hold this row.
    pub(super) fn release(&mut self, row: &str) -> Self {
        Self(self.0.extract_if(.., |pin| pin.split(row).is_none()).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn order(&self, container: &str) -> Option<&[u64]> {
        self.0.iter().find(|pin| pin.container == container).map(|pin| pin.order.as_slice())
    }

    /// The path of a row's value.
    pub(super) fn actual(&self, row: &str) -> String {
        self.0
            .iter()
            .rev()
            .fold(row.to_owned(), |row, pin| pin.renumber(row, |index| pin.order.get(index).copied()))
    }

    /// The id of a value's row.
    pub(super) fn shown(&self, path: String) -> String {
        self.0.iter().fold(path, |path, pin| pin.renumber(path, |index| position(&pin.order, index as u64)))
    }
}

pub(super) fn position(order: &[u64], actual: u64) -> Option<u64> {
    order.iter().position(|&index| index == actual).map(|position| position as u64)
}

impl Pin {
    /// The index of the element that a row lies in, and the rest of its id.
    fn split<'a>(&self, row: &'a str) -> Option<(usize, &'a str)> {
        let (index, rest) = row.strip_prefix(&self.container)?.strip_prefix('[')?.split_once(']')?;
        Some((index.parse().ok()?, rest))
    }

    fn renumber(&self, row: String, new_index: impl Fn(usize) -> Option<u64>) -> String {
        let renumbered = self.split(&row).and_then(|(index, rest)| Some((new_index(index)?, rest)));
        renumbered.map(|(index, rest)| format!("{}[{index}]{rest}", self.container)).unwrap_or(row)
    }
}
