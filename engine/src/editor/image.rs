//! The preview of an image: its bytes, coloured by member, with what each line holds.

use std::ops::Range;

use cxxray_protocol::live::{Format, Ink, Preview, Run};

use super::Editor;
use super::memory::{Cell, hex_line, ink_of};
use crate::formats::image::{self, Role, Span};
use crate::objects::{Node, Place};
use crate::sorting::Sort;

/// A pointer's worth, which leaves room for the labels.
const BYTES_PER_LINE: usize = 8;
/// An image cannot be abridged, and one with more values takes too long to write on each keystroke.
const MAX_VALUES: u64 = 1_000_000;

/// An image and the cells of some of its lines, until anything but the selected number changes.
pub(super) struct Rendering {
    bytes: Vec<u8>,
    lines: Range<usize>,
    cells: Vec<Cell>,
    mark: Option<usize>,
    /// The selected value and its offset, if setting it changes no other byte.
    number: Option<(Place, usize)>,
}

impl Rendering {
    pub(super) fn can_follow(&self, place: &Place) -> bool {
        self.number.as_ref().is_some_and(|number| number.0 == *place)
    }
}

impl Editor {
    pub(super) fn image_preview(&mut self, lines: Range<usize>) -> Result<Preview, String> {
        let mut rendering = match self.image.take().filter(|it| it.lines == lines) {
            Some(rendering) => rendering,
            None => self.render_image(lines)?,
        };
        if let Some((place, at)) = &rendering.number
            && let Some(node) = self.objects.node(place)
        {
            node.dictionary.encode(node.ty, None, node.value, &mut rendering.bytes[*at..], 0);
        }
        let preview = self.hex_view(&rendering);
        self.image = Some(rendering);
        Ok(preview)
    }

    fn render_image(&self, lines: Range<usize>) -> Result<Rendering, String> {
        if self.objects.count(MAX_VALUES) > MAX_VALUES {
            return Err("This image has too many values to show. It can still be downloaded.".to_owned());
        }
        let window = lines.start.saturating_mul(BYTES_PER_LINE)..lines.end.saturating_mul(BYTES_PER_LINE);
        let selected = self.selected_place();
        let (mut cells, mut mark, mut number) = (Vec::new(), None, None);
        let bytes = image::write(&self.objects, &mut |span| {
            // The members of a union have no bytes but those of the whole.
            let is_marked = span.place.zip(selected.as_ref()).is_some_and(|(place, selected)| {
                selected.contains(place) || (span.role == Role::Value && place.contains(selected))
            });
            if is_marked && span.role != Role::Header {
                mark = Some(span.range.start.min(mark.unwrap_or(usize::MAX)));
            }
            if is_marked && span.role == Role::Value && span.place == selected.as_ref() {
                number = Some(span.range.start);
            }
            if span.role != Role::Whole && span.range.start < window.end && window.start < span.range.end {
                cells.push(Cell { is_marked, ..self.cell(&span) });
            }
        });
        let bytes = bytes.map_err(|error| error.to_string())?;
        cells.order_by_key(|cell| (cell.is_marked, cell.bytes.start));
        let number = selected.filter(|place| self.is_lone_number(place)).zip(number);
        Ok(Rendering { bytes, lines, cells, mark, number })
    }

    /// Whether a value is a number with bytes of its own, which no `[Length]` can name.
    fn is_lone_number(&self, place: &Place) -> bool {
        let has_length =
            |node: Node| node.members().any(|(_, slot, _)| slot.member.annotations.length.is_some());
        let holders = std::iter::successors(place.split(), |(holder, _)| holder.split());
        self.objects.node(place).is_some_and(|node| node.is_scalar() && node.bit_width().is_none())
            && !holders.filter_map(|(holder, _)| self.objects.node(&holder)).any(has_length)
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
                text: cell.title.clone(),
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
            sizes: self.sizes(Format::Image.into(), bytes.len()),
            is_whole: true,
        }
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
