//! The objects as a column of boxes, with each pointer as an arrow in a lane beside them.

use cxxray_model::Order;
use cxxray_protocol::live::{Arrow, BoxLine, ObjectBox, Picture};
use cxxray_reflect::objects::{ObjectId, Place};
use rustc_hash::FxHashMap;

use super::Editor;

const MAX_BOXES: usize = 100;
const MAX_POINTERS: usize = 12;
const BOX_WIDTH: u32 = 240;
/// The characters that fit in a box.
const BOX_COLUMNS: usize = 29;
const LINE_HEIGHT: u32 = 20;
const MARGIN: u32 = 6;
const GAP: u32 = 16;
const LANE_WIDTH: u32 = 14;

struct Pointer {
    from: Place,
    to: Place,
    owns: bool,
    y: u32,
}

impl Editor {
    /// A picture of the objects. Where there are too many, it starts from the selected one.
    pub fn picture(&self) -> Picture {
        let selected = self.selected_place();
        let (mut picture, mut pointers, mut tops) = (Picture::default(), Vec::new(), FxHashMap::default());
        let mut top = MARGIN;
        for (id, own) in self.arrange(selected.as_ref()) {
            let whole = Place::of(id);
            let name = self.objects.path(&whole);
            let type_name =
                self.objects.node(&whole).map(|node| node.dictionary.type_name(node.ty)).unwrap_or_default();
            let heading = [(name.clone(), &whole), (type_name, &whole)];
            let labels = own.iter().map(|it| {
                (self.objects.path(&it.from)[name.len()..].trim_start_matches('.').to_owned(), &it.from)
            });
            let middles = (0..).map(|index| top + MARGIN + LINE_HEIGHT * index + LINE_HEIGHT / 2);
            let line = |((text, place), y): ((String, &Place), u32)| BoxLine {
                text: cut(&text),
                y,
                row: self.objects.path(place),
                is_marked: selected.as_ref() == Some(place),
            };
            let lines: Vec<BoxLine> = heading.into_iter().chain(labels).zip(middles).map(line).collect();
            pointers.extend(
                own.into_iter().zip(&lines[2..]).map(|(pointer, line)| Pointer { y: line.y, ..pointer }),
            );
            tops.insert(id, lines[0].y);
            let height = 2 * MARGIN + LINE_HEIGHT * lines.len() as u32;
            picture.boxes.push(ObjectBox { frame: [MARGIN, top, BOX_WIDTH, height], lines });
            top += height + GAP;
        }
        let mut lanes = Lanes::default();
        let mut ends: Vec<(Pointer, u32)> =
            pointers.into_iter().filter_map(|it| tops.get(&it.to.object).copied().map(|y| (it, y))).collect();
        ends.order_by_key(|(pointer, end)| pointer.y.abs_diff(*end));
        for (pointer, end) in ends {
            picture.arrows.push(Arrow {
                course: course(pointer.y, end, lanes.take(pointer.y, end)),
                title: format!("{} → {}", self.objects.path(&pointer.from), self.objects.path(&pointer.to)),
                owns: pointer.owns,
                is_marked: selected.as_ref() == Some(&pointer.from),
            });
        }
        picture.size = (BOX_WIDTH + 2 * MARGIN + LANE_WIDTH * (lanes.0.len() as u32 + 2), top);
        picture.left_off = self.objects.roster().entries.len() - picture.boxes.len();
        picture
    }

    /// The objects with their pointers, each followed by those that it leads to.
    fn arrange(&self, selected: Option<&Place>) -> Vec<(ObjectId, Vec<Pointer>)> {
        let entries = &self.objects.roster().entries;
        let first = selected.filter(|_| entries.len() > MAX_BOXES).map(|place| place.object);
        let mut pending: Vec<ObjectId> =
            entries.iter().take(MAX_BOXES).rev().map(|entry| entry.0).chain(first).collect();
        let mut arranged: Vec<(ObjectId, Vec<Pointer>)> = Vec::new();
        while let Some(id) = pending.pop().filter(|_| arranged.len() < MAX_BOXES) {
            if arranged.iter().all(|other| other.0 != id) {
                let pointers = self.pointers_in(id);
                pending.extend(pointers.iter().rev().map(|pointer| pointer.to.object));
                arranged.push((id, pointers));
            }
        }
        arranged
    }

    fn pointers_in(&self, id: ObjectId) -> Vec<Pointer> {
        let (mut place, mut pointers) = (Place::of(id), Vec::new());
        let Some(root) = self.objects.node(&place) else { return pointers };
        root.walk(&mut place, &mut |place, node| {
            let is_shown = pointers.len() < MAX_POINTERS
                && node.rules.round_trips()
                && node.member.is_none_or(|it| !it.annotations.is_hidden);
            if let Some(address) = node.value.address().filter(|_| is_shown) {
                let owns = node.ownership().is_some_and(|ownership| ownership.owns());
                pointers.push(Pointer { from: place.clone(), to: address.place.clone(), owns, y: 0 });
            }
            is_shown && node.has_pointer_inside()
        });
        pointers
    }
}

/// The stretches that arrows take up in each lane, from the boxes outward.
#[derive(Default)]
struct Lanes(Vec<Vec<(u32, u32)>>);

impl Lanes {
    fn take(&mut self, from: u32, to: u32) -> u32 {
        let (low, high) = (from.min(to), from.max(to));
        let free = self.0.iter().position(|lane| lane.iter().all(|taken| taken.1 < low || high < taken.0));
        let index = free.unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(index + 1), Vec::new());
        self.0[index].push((low, high));
        index as u32
    }
}

/// Out to the right, along the lane, and back in, with rounded corners.
fn course(from: u32, to: u32, lane: u32) -> String {
    let (edge, x) = (MARGIN + BOX_WIDTH, MARGIN + BOX_WIDTH + LANE_WIDTH * (lane + 2));
    let (after, before) = if from < to { (from + MARGIN, to - MARGIN) } else { (from - MARGIN, to + MARGIN) };
    let turn = x - MARGIN;
    format!("M{edge} {from}H{turn}Q{x} {from} {x} {after}V{before}Q{x} {to} {turn} {to}H{}", edge + 1)
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(BOX_COLUMNS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
