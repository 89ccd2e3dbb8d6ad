//! The preview of an image: its bytes, coloured by member, with what each line holds.

use std::ops::Range;

use cxxray_model::{Order, STAND_IN_LIBRARY};
use cxxray_protocol::Error;
use cxxray_protocol::live::{Ink, Preview, Run};
use cxxray_reflect::formats::Format;
use cxxray_reflect::formats::image::{self, Relocations, Role, Span};
use cxxray_reflect::objects::{Node, Objects, Place, Value};
use cxxray_reflect::schema::Kind;

use super::Editor;
use super::memory::{Cell, hex_line, ink_of};

/// A pointer's worth, which leaves room for the labels.
const BYTES_PER_LINE: usize = 8;
/// An image cannot be abridged, and one with more values takes too long to write on each keystroke.
const MAX_VALUES: u64 = 1_000_000;

/// Cells are kept for so many bytes around the lines in view, into which a string that is typed may push them.
const MARGIN: usize = 256;

/// An image and the cells of some of its lines, until anything but the selected value changes.
pub(super) struct Rendering {
    bytes: Vec<u8>,
    relocations: Relocations,
    lines: Range<usize>,
    cells: Vec<Cell>,
    /// How much of the margin is left.
    margin: usize,
    mark: Option<usize>,
    /// The selected value and its offset, if it can be set without writing the image again.
    value: Option<(Place, usize)>,
}

impl Rendering {
    pub(super) fn can_follow(&self, place: &Place) -> bool {
        self.value.as_ref().is_some_and(|value| value.0 == *place)
    }

    /// Puts in the selected value as it now is, unless that moves the rest too far.
    fn updated(mut self, objects: &Objects) -> Option<Self> {
        let Some((place, at)) = &self.value else { return Some(self) };
        let node = objects.node(place)?;
        let Value::Bytes(text) = node.value else {
            node.dictionary.encode(node.ty, None, node.value, &mut self.bytes[*at..], 0);
            return Some(self);
        };
        let old = self.relocations.replace_string(&mut self.bytes, *at, text);
        self.margin = self.margin.checked_sub(old.len().abs_diff(text.len()))?;
        let moved = |offset: u64| offset - old.len() as u64 + text.len() as u64;
        for Cell { bytes, is_marked, .. } in &mut self.cells {
            if *is_marked && bytes.start == old.start as u64 {
                bytes.end = moved(bytes.end);
            } else if bytes.start >= old.end as u64 {
                *bytes = moved(bytes.start)..moved(bytes.end);
            }
        }
        Some(self)
    }
}

impl Editor {
    pub(super) fn image_preview(&mut self, lines: Range<usize>) -> Result<Preview, Error> {
        let rendering =
            match self.image.take().filter(|it| it.lines == lines).and_then(|it| it.updated(&self.objects)) {
                Some(rendering) => rendering,
                None => self.render_image(lines)?,
            };
        let preview = self.hex_view(&rendering);
        self.image = Some(rendering);
        Ok(preview)
    }

    fn render_image(&self, lines: Range<usize>) -> Result<Rendering, Error> {
        if self.objects.count(MAX_VALUES) > MAX_VALUES {
            return Err(Error::ImageTooLarge);
        }
        let window = lines.start.saturating_mul(BYTES_PER_LINE)..lines.end.saturating_mul(BYTES_PER_LINE);
        let window = window.start.saturating_sub(MARGIN)..window.end.saturating_add(MARGIN);
        let selected = self.selected_place();
        let (mut cells, mut mark, mut offset) = (Vec::new(), None, None);
        let written = image::write_relocatable(&self.objects, &mut |span| {
            // The members of a union have no bytes but those of the whole.
            let is_marked = span.place.zip(selected.as_ref()).is_some_and(|(place, selected)| {
                selected.contains(place) || (span.role == Role::Value && place.contains(selected))
            });
            if is_marked && span.role != Role::Header {
                mark = Some(span.range.start.min(mark.unwrap_or(usize::MAX)));
            }
            if is_marked && span.role == Role::Value && span.place == selected.as_ref() {
                offset = Some(span.range.start);
            }
            if span.role != Role::Whole && span.range.start < window.end && window.start < span.range.end {
                cells.push(Cell { is_marked, ..self.cell(&span) });
            }
        });
        let (bytes, relocations) = written.map_err(Error::write)?;
        cells.order_by_key(|cell| (cell.is_marked, cell.bytes.start));
        let value = selected.filter(|place| self.stands_alone(place)).zip(offset);
        Ok(Rendering { bytes, relocations, lines, cells, margin: MARGIN, mark, value })
    }

    /// Whether a value is a string, or a number with bytes of its own that no `[Length]` can name.
    fn stands_alone(&self, place: &Place) -> bool {
        let Some(node) = self.objects.node(place) else { return false };
        let has_length =
            |node: Node| node.members().any(|(_, slot, _)| slot.member.annotations.length.is_some());
        let holders = std::iter::successors(place.split(), |(holder, _)| holder.split());
        let is_counted = || holders.filter_map(|(holder, _)| self.objects.node(&holder)).any(has_length);
        matches!(node.value, Value::Bytes(_))
            || (node.is_scalar() && node.bit_width().is_none() && !is_counted())
    }

    fn hex_view(&self, Rendering { bytes, lines, cells, mark, .. }: &Rendering) -> Preview {
        let digits = bytes.len().to_string().len();
        let line = |(index, bytes): (usize, &[u8])| {
            let (start, end) = ((index * BYTES_PER_LINE) as u64, ((index + 1) * BYTES_PER_LINE) as u64);
            let mut runs = hex_line(start, digits, bytes, cells);
            let mut starting: Vec<&Cell> =
                cells.iter().filter(|it| (start..end).contains(&it.bytes.start)).collect();
            starting.order_by_key(|cell| cell.bytes.start);
            runs.extend(starting.into_iter().map(|cell| Run {
                text: without_owner(&cell.title).to_owned(),
                offset: cell.bytes.start as usize,
                ink: Ink::Label,
                is_marked: false,
                title: cell.title.clone(),
            }));
            runs
        };
        let all = bytes.chunks(BYTES_PER_LINE).enumerate();
        Preview {
            total: all.len(),
            start: lines.start,
            lines: all.skip(lines.start).take(lines.len()).map(line).collect(),
            marked: mark.map(|start| start / BYTES_PER_LINE),
            sizes: self.sizes(Format::Image, bytes.len()),
            is_whole: true,
            caution: self.library_caution().unwrap_or_default(),
        }
    }

    fn library_caution(&self) -> Option<String> {
        let dictionary = &self.objects.dictionary;
        dictionary.model.origin().fact(STAND_IN_LIBRARY)?;
        let name = self.objects.iter().find_map(|(_, object)| {
            let mut kind = dictionary.kind(object.ty);
            while let Kind::Array(element, _) = kind {
                kind = dictionary.kind(*element);
            }
            if let Kind::Record(id) = kind {
                dictionary.model.stand_in_type_in(dictionary.schema[*id].id)
            } else {
                None
            }
        })?;
        Some(format!(
            "This image has {name} at the size that the page's libc++ gives it. With libstdc++ or MSVC's library it \
             would differ, so such a program refuses this one. The other formats fit any library."
        ))
    }

    fn cell(&self, span: &Span) -> Cell {
        let path = span.place.map(|place| self.objects.path(place));
        let words: Vec<&str> =
            path.as_deref().into_iter().chain([span.label]).filter(|it| !it.is_empty()).collect();
        Cell {
            bytes: span.range.start as u64..span.range.end as u64,
            ink: match (span.role, span.place) {
                (Role::Padding, _) => Ink::Padding,
                (Role::Fixup, _) => Ink::Fixup,
                (Role::Value, Some(place)) => ink_of(place),
                _ => Ink::Hidden,
            },
            title: words.join(": "),
            is_marked: false,
            caption: None,
        }
    }
}

/// A title from the last step of the path that it starts with, which tells it from its neighbours.
fn without_owner(title: &str) -> &str {
    let path = title.split(' ').next().unwrap_or_default();
    &title[path.rfind('.').map_or(0, |dot| dot + 1)..]
}
