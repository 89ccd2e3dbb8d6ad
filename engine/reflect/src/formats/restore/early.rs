//! Statements that come before the `RESIZE_STL` or `SELECT_STL` that makes room for them.

use cxxray_model::Order;

use super::Restorer;
use crate::formats::statement::{Fault, Statement};
use crate::objects::{Found, Place, Problem};
use crate::schema::Kind;

impl<'a, 't> Restorer<'a, 't> {
    pub(super) fn apply_or_hold(&mut self, statement: &'a Statement<'t>) -> Result<(), Fault> {
        let Err(fault) = self.apply(statement) else { return Ok(()) };
        let is_early =
            matches!(fault.problem, Problem::NoSuchElement { .. } | Problem::InactiveAlternative(_));
        match is_early.then(|| self.lacking_container(&statement.path)).flatten() {
            Some((container, _)) => self.early.entry(container).or_default().push((statement, fault)),
            None => return Err(fault),
        }
        Ok(())
    }

    /// The container or variant on a path that lacks the element which the path goes on to, and its index.
    fn lacking_container(&self, path: &str) -> Option<(Place, u64)> {
        let existing = |path: &str| match self.resolve(path) {
            Ok(Found::Address(address)) => {
                self.objects.node(&address.place).map(|node| (address.place, node))
            }
            _ => None,
        };
        if existing(path).is_some() {
            return None;
        }
        let (end, (place, node)) =
            path.rmatch_indices('[').find_map(|(end, _)| Some((end, existing(&path[..end])?)))?;
        let index = path[end + 1..].split_once(']')?.0.trim().parse().ok()?;
        (node.kind().is_resizable() || matches!(node.kind(), Kind::Variant(_))).then_some((place, index))
    }

    /// Applies what has waited for a container. What is still outside it goes, as an element that is cut off does.
    pub(super) fn release_held(&mut self, container: &Place) -> Result<(), Fault> {
        for (statement, _) in self.early.remove(container).unwrap_or_default() {
            self.apply_or_hold(statement)?;
        }
        for (statement, _) in self.early.remove(container).unwrap_or_default() {
            self.check_cut_off(container, statement)?;
        }
        let inside =
            self.early.range(container..).map(|entry| entry.0).take_while(|it| container.contains(it));
        let gone: Vec<Place> = inside.filter(|&place| self.objects.node(place).is_none()).cloned().collect();
        gone.iter().for_each(|place| _ = self.early.remove(place));
        Ok(())
    }

    /// Tries a statement in room that is made for the moment, so that a bad one is refused though it is dropped.
    fn check_cut_off(&mut self, container: &Place, statement: &'a Statement<'t>) -> Result<(), Fault> {
        let (Some((_, index)), before) = (self.lacking_container(&statement.path), self.objects.snapshot())
        else {
            return Ok(());
        };
        let pending = std::mem::take(&mut self.pending);
        let room = self
            .objects
            .select(container, index)
            .or_else(|_| self.objects.resize(container, index.saturating_add(1)));
        let outcome = match room {
            Ok(()) => self.apply_or_hold(statement),
            Err(problem) => Err(self.fault(statement.at, container, problem)),
        };
        self.objects.revert(before);
        self.pending = pending;
        outcome
    }

    pub(super) fn refuse_held(&mut self) -> Result<(), Fault> {
        let mut faults: Vec<Fault> =
            std::mem::take(&mut self.early).into_values().flatten().map(|held| held.1).collect();
        faults.order_by_key(|fault| fault.at);
        faults.into_iter().try_for_each(|fault| self.skip(fault, None))
    }
}
