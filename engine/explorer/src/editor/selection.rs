//! Which rows are open and selected, and which value each stands for.

use cxxray_protocol::live::Act;
use cxxray_reflect::objects::{Node, Place, Problem};
use cxxray_reflect::schema::Kind;

use super::{Editor, outline, pins};

/// A file with no more objects than this opens with all of them expanded.
const FEW_OBJECTS: usize = 3;

impl Editor {
    /// An act with its row as that is now named. The rows that the user has left go to their actual places.
    pub(super) fn aimed(&mut self, mut act: Act) -> Act {
        if let Act::Enter { row, .. } | Act::Press(row, _) | Act::Toggle(row) | Act::Select(row) = &mut act
            && let Some((old, new)) =
                self.renamed.as_ref().filter(|(old, _)| self.objects.locate(old).is_err())
        {
            *row = renamed(row, old, new);
        }
        let kept = match &mut act {
            Act::Enter { row, .. } | Act::Toggle(row) | Act::Select(row) => row.as_str(),
            Act::SelectAt(_) => return act,
            Act::Press(row, _) => {
                *row = self.pins.actual(row);
                ""
            }
            _ => "",
        };
        let released = self.pins.release(kept);
        if !released.is_empty() {
            self.expanded = self.expanded.iter().map(|row| released.actual(row)).collect();
            self.selected = self.selected.as_ref().map(|row| released.actual(row));
        }
        act
    }

    /// Keeps the rows where they were, if the last command put a container around `place` in a new order.
    pub(super) fn pin_rows_around(&mut self, place: &Place) {
        for (holder, _) in std::iter::successors(place.split(), |(holder, _)| holder.split()) {
            if let Some(moves) = self.objects.moves_in(&holder) {
                self.pins.follow(self.row_of(&holder), moves);
            }
        }
    }

    /// Keeps the rows of an object open and selected under its new name.
    pub(super) fn follow_name(&mut self, old: String, new: String) {
        self.expanded = self.expanded.iter().map(|row| renamed(row, &old, &new)).collect();
        self.selected = Some(new.clone());
        self.renamed = Some((old, new));
    }

    pub(super) fn place_of(&self, row: &str) -> Result<Place, Problem> {
        self.objects.locate(&self.pins.actual(row))
    }

    fn row_of(&self, place: &Place) -> String {
        self.pins.shown(self.objects.path(place))
    }

    pub(super) fn selected_place(&self) -> Option<Place> {
        self.place_of(self.selected.as_ref()?).ok()
    }

    pub(super) fn toggle(&mut self, row: String) {
        if !self.expanded.remove(&row) {
            self.expanded.insert(row.clone());
        }
        self.selected = Some(row);
    }

    pub(super) fn select(&mut self, row: String) {
        match self.place_of(&row) {
            Ok(place) => self.reveal(&place),
            Err(_) => self.selected = Some(row),
        }
    }

    /// Selects the target of a pointer.
    pub(super) fn follow(&mut self, pointer: &str) -> Result<(), Problem> {
        let node = self.objects.existing(&self.place_of(pointer)?)?;
        let target = node.value.address().ok_or(Problem::ThroughNull)?.place.clone();
        self.reveal(&target);
        Ok(())
    }

    pub(super) fn expand_target(&mut self, pointer: &str) {
        let target = self.place_of(pointer).ok().and_then(|place| self.objects.node(&place)?.value.address());
        self.expanded.extend(target.map(|target| self.objects.path(&Place::of(target.place.object))));
    }

    pub(super) fn expand_if_few(&mut self) {
        let entries = &self.objects.roster().entries;
        if entries.len() <= FEW_OBJECTS {
            self.expanded.extend(entries.iter().map(|entry| entry.1.to_string()));
        }
    }

    /// Selects a value, or the nearest one around it that has a row, and opens the rows on the way.
    pub(super) fn reveal(&mut self, place: &Place) {
        let mut shown = Place::of(place.object);
        for &step in &place.steps {
            let Some(node) = self.objects.node(&shown) else { break };
            let is_hidden = |part: Node| part.member.is_some_and(|it| it.annotations.is_hidden);
            if node.child(step).is_none_or(is_hidden) || matches!(node.kind(), Kind::Pointer(_)) {
                break;
            }
            let row = self.row_of(&shown);
            let index = self.pins.order(&row).and_then(|order| pins::position(order, step)).unwrap_or(step);
            self.expanded.extend(outline::groups_around(&row, node.len().unwrap_or(0), index));
            self.expanded.insert(row);
            shown.steps.push(step);
        }
        self.selected = Some(self.row_of(&shown));
    }
}

fn renamed(row: &str, old: &str, new: &str) -> String {
    match row.strip_prefix(old) {
        Some(rest) if rest.is_empty() || rest.starts_with(['.', '[']) => format!("{new}{rest}"),
        _ => row.to_owned(),
    }
}
