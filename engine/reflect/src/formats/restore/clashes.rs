//! Stored values that each fit their new types, but no longer fit one another.

use super::Restorer;
use crate::formats::statement::Fault;
use crate::objects::{Problem, Value};

impl Restorer<'_, '_> {
    /// Skips the entries whose keys have become equal, and the pointers that can no longer share an object.
    pub(super) fn skip_clashes(&mut self) -> Result<(), Problem> {
        loop {
            self.objects.free_unreachable();
            let before = self.objects.snapshot();
            let Err(problem) = self.objects.settle() else { return Ok(()) };
            self.objects.revert(before);
            let (Problem::DuplicateKey(path) | Problem::SharedUnique(path)) = &problem else {
                return Err(problem);
            };
            let place = self.objects.locate(path)?;
            let is_pointer = matches!(problem, Problem::SharedUnique(_));
            let lost = if is_pointer { vec![place] } else { self.objects.repeated_entries(&place) };
            if lost.is_empty() {
                return Err(problem);
            }
            for place in lost.iter().rev() {
                let path = Some(self.objects.path(place));
                self.skipped.push(Fault { at: usize::MAX, path, problem: problem.clone() });
                match is_pointer {
                    true => self.objects.store(place, Value::NULL),
                    false => self.objects.remove(place)?,
                }
            }
        }
    }
}
