//! The tree of values as a list of rows, of which only those in view are described.

use std::fmt::Write;
use std::ops::Range;

use cxxray_protocol::live::{Row, Rows};
use cxxray_reflect::objects::{Node, ObjectId, Place};

use super::Editor;
use super::menus::Menus;

/// A longer list is shown in ranges of this many elements, or of this many ranges.
const GROUP: u64 = 100;

impl Editor {
    /// The rows whose indices lie in a range.
    pub fn rows(&self, range: Range<usize>) -> Rows {
        let mut outline = Outline {
            editor: self,
            menus: Menus::new(&self.objects),
            range,
            path: String::new(),
            total: 0,
            rows: Vec::new(),
            selected: None,
        };
        for (id, name) in &self.objects.roster().entries {
            // Most of many objects are closed and out of view, and need only be counted.
            let is_idle = !outline.range.contains(&outline.total)
                && !self.expanded.contains(&**name)
                && self.selected.as_deref() != Some(name);
            if is_idle && matches!(id, ObjectId::Allocation(_)) {
                outline.total += 1;
                continue;
            }
            let mut place = Place::of(*id);
            outline.path.replace_range(.., name);
            self.objects.node(&place).into_iter().for_each(|node| outline.value(&mut place, node, 0, 0));
        }
        Rows {
            total: outline.total,
            start: outline.range.start,
            rows: outline.rows,
            menus: outline.menus.lists,
            selected: outline.selected,
            details: self.selected_place().and_then(|place| self.details(&place)),
            notices: self.notices(),
            can_undo: self.history.can_undo(),
            can_redo: self.history.can_redo(),
        }
    }
}

struct Outline<'a> {
    editor: &'a Editor,
    menus: Menus<'a>,
    range: Range<usize>,
    /// The id of the row at hand.
    path: String,
    total: usize,
    rows: Vec<Row>,
    selected: Option<usize>,
}

impl<'a> Outline<'a> {
    /// Counts a row, and describes it if it is in view. Returns whether it is open.
    fn add(&mut self, depth: u32, has_parts: bool, describe: impl FnOnce(&mut Self) -> Row) -> bool {
        let is_open = has_parts && self.editor.expanded.contains(&self.path);
        if self.editor.selected.as_ref() == Some(&self.path) {
            self.selected = Some(self.total);
        }
        if self.range.contains(&self.total) {
            let row =
                Row { id: self.path.clone(), depth, open: has_parts.then_some(is_open), ..describe(self) };
            self.rows.push(row);
        }
        self.total += 1;
        is_open
    }

    /// The label is the path from `label_start` on.
    fn value(&mut self, place: &mut Place, node: Node<'a>, depth: u32, label_start: usize) {
        if node.member.is_some_and(|member| member.annotations.is_hidden) {
            return;
        }
        let describe = |this: &mut Self| Row {
            label: this.path[label_start..].trim_start_matches('.').to_owned(),
            ..super::row::describe(&this.editor.objects, &mut this.menus, place, node)
        };
        if !self.add(depth, node.has_parts() && node.len() != Some(0), describe) {
            return;
        }
        match node.len() {
            Some(length) => self.elements(place, node, 0..length, depth + 1),
            None => node.each_part(|step, part| self.part(place, node, step, (step, part), depth + 1)),
        }
        self.omissions(node, depth + 1);
    }

    fn part(
        &mut self,
        place: &mut Place,
        holder: Node,
        shown: u64,
        (step, part): (u64, Node<'a>),
        depth: u32,
    ) {
        let length = self.path.len();
        holder.dictionary.write_step(holder.ty, shown, &mut self.path);
        place.steps.push(step);
        self.value(place, part, depth, length);
        place.steps.pop();
        self.path.truncate(length);
    }

    fn elements(&mut self, place: &mut Place, list: Node<'a>, range: Range<u64>, depth: u32) {
        let size = group_size(range.end - range.start);
        if size == 1 {
            let order = self.editor.pins.order(&self.path);
            for shown in range {
                let index = order.and_then(|order| order.get(shown as usize)).copied().unwrap_or(shown);
                list.child(index)
                    .into_iter()
                    .for_each(|it| self.part(place, list, shown, (index, it), depth));
            }
            return;
        }
        let starts = std::iter::successors(Some(range.start), |start| start.checked_add(size));
        for group in starts
            .take_while(|start| *start < range.end)
            .map(|start| start..range.end.min(start.saturating_add(size)))
        {
            let length = self.path.len();
            write_group(&group, &mut self.path);
            let is_open =
                self.add(depth, true, |this| Row { label: this.path[length..].to_owned(), ..Row::default() });
            self.path.truncate(length);
            if is_open {
                self.elements(place, list, group, depth + 1);
            }
        }
    }

    fn omissions(&mut self, node: Node, depth: u32) {
        for omission in node.shape().into_iter().flat_map(|shape| &shape.omissions) {
            let length = self.path.len();
            self.path.extend([".", &omission.name]);
            self.add(depth, false, |_| Row {
                label: omission.name.clone(),
                text: omission.type_name.clone(),
                warning: Some(("not reflected".to_owned(), format!("Not reflected: {}.", omission.reason))),
                ..Row::default()
            });
            self.path.truncate(length);
        }
    }
}

/// How many elements each row of a list of this length stands for.
fn group_size(length: u64) -> u64 {
    let mut size = 1;
    while length.div_ceil(size) > GROUP {
        size *= GROUP;
    }
    size
}

fn write_group(group: &Range<u64>, out: &mut String) {
    _ = write!(out, "[{}…{}]", group.start, group.end - 1);
}

/// The ids of the ranges that hold an element of the list at `path`.
pub(super) fn groups_around(path: &str, length: u64, index: u64) -> Vec<String> {
    let (mut ids, mut range) = (Vec::new(), 0..length);
    while let size @ 2.. = group_size(range.end - range.start) {
        let start = index - index % size;
        range = start..range.end.min(start.saturating_add(size));
        let mut id = path.to_owned();
        write_group(&range, &mut id);
        ids.push(id);
    }
    ids
}
