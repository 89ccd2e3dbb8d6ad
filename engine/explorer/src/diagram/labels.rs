//! Finds room for the labels of edges.

const HEIGHT: f64 = 14.0;
const GAP: f64 = 6.0;

/// The middle and the width of each label so far.
#[derive(Default)]
pub(super) struct Room(Vec<([f64; 2], f64)>);

impl Room {
    /// Takes the first of `spots` at which a label covers no other.
    pub(super) fn take(&mut self, spots: &[[f64; 2]], width: f64) -> Option<[f64; 2]> {
        let is_free = |[x, y]: &&[f64; 2]| {
            let is_apart = |([other_x, other_y], other_width): &([f64; 2], f64)| {
                (y - other_y).abs() >= HEIGHT || (x - other_x).abs() >= (width + other_width) / 2.0 + GAP
            };
            self.0.iter().all(is_apart)
        };
        let spot = *spots.iter().filter(|_| width > 0.0).find(is_free)?;
        self.0.push((spot, width));
        Some(spot)
    }
}
