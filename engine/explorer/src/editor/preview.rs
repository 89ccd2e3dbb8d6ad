//! What the objects serialize to, cut into lines, with the selected value marked.

use std::ops::Range;

use cxxray_protocol::Error;
use cxxray_protocol::live::{self, Ink, Line, ObjectsFile, Preview, Run};
use cxxray_reflect::formats::{self, Extent, Format, WriteError};
use cxxray_reflect::objects::Place;

use super::Editor;

/// With more values than this, the preview leaves out most of each long list.
const MAX_WHOLE_VALUES: u64 = 150_000;
/// Beside a longer file, the sizes of the other formats are not worked out on each keystroke.
const MAX_COMPARED_BYTES: usize = 100_000;
/// Long lines are broken at a space near here.
const COLUMNS: usize = 64;
/// A statement is broken only to keep a huge string from one line.
const STATEMENT_COLUMNS: usize = 1000;

const BYTES_PER_LINE: usize = 8;

/// The preview in one format, until the objects or the selection change.
pub(super) struct Rendering {
    format: Format,
    bytes: Vec<u8>,
    line_starts: Vec<usize>,
    mark: Range<usize>,
    /// The value that the mark is all the text of.
    marked: Option<Place>,
    /// Whether that value has been set since. Nothing else has changed.
    is_mark_outdated: bool,
    sizes: Vec<(live::Format, usize)>,
    is_whole: bool,
}

/// A text, the part of it that shows the selected value, and that value if the part shows no other.
type MarkedText = (Vec<u8>, Range<usize>, Option<Place>);

fn file_format(format: live::Format) -> Format {
    match format {
        live::Format::Checkpoint => Format::Checkpoint,
        live::Format::Graph => Format::Graph,
        live::Format::Json => Format::Json,
        live::Format::Image => Format::Image,
        live::Format::Binary => Format::Binary,
    }
}

impl Editor {
    /// The lines of the preview whose indices lie in a range.
    pub fn preview(&mut self, format: live::Format, range: Range<usize>) -> Result<Preview, Error> {
        if format == live::Format::Image {
            return self.image_preview(range);
        }
        let rendering = match self.preview.take().filter(|it| it.format == file_format(format)) {
            // Any change also changes the checksum.
            Some(rendering) if rendering.is_mark_outdated && format == live::Format::Binary => {
                self.render(Format::Binary)
            }
            Some(rendering) if rendering.is_mark_outdated => self.update(rendering),
            Some(rendering) => Ok(rendering),
            None => self.render(file_format(format)),
        };
        let rendering = rendering.map_err(Error::write)?;
        let rendering = self.preview.insert(rendering);
        let total = rendering.line_starts.len();
        let marked = rendering.line_starts.partition_point(|&start| start <= rendering.mark.start);
        Ok(Preview {
            total,
            start: range.start,
            lines: (range.start..range.end.min(total)).map(|index| rendering.line(index)).collect(),
            marked: marked.checked_sub(1).filter(|_| !rendering.mark.is_empty()),
            sizes: rendering.sizes.clone(),
            is_whole: rendering.is_whole,
            caution: String::new(),
        })
    }

    /// The whole file.
    pub fn file(&self, format: live::Format) -> Result<ObjectsFile, WriteError> {
        let extension = match format {
            live::Format::Checkpoint => "chkpnt",
            live::Format::Graph => "graph",
            live::Format::Json => "json",
            live::Format::Image => "image",
            live::Format::Binary => "bin",
        };
        let stem =
            self.objects.root().map_or_else(|| "objects".to_owned(), |it| self.objects.path(&Place::of(it)));
        Ok(ObjectsFile {
            name: format!("{stem}.{extension}"),
            bytes: formats::write(&self.objects, file_format(format))?,
        })
    }

    fn is_shown_whole(&self) -> bool {
        self.objects.count(MAX_WHOLE_VALUES) <= MAX_WHOLE_VALUES
    }

    fn render(&self, format: Format) -> Result<Rendering, WriteError> {
        let (selected, is_whole) = (self.selected_place(), self.is_shown_whole());
        let (bytes, mark, marked) = self.write_marked(format, extent(is_whole, selected.as_ref()))?;
        let line_starts = match format {
            Format::Binary => (0..bytes.len()).step_by(BYTES_PER_LINE).collect(),
            _ => line_starts(&bytes, 0, columns(format)).collect(),
        };
        let sizes = if is_whole { self.sizes(format, bytes.len()) } else { Vec::new() };
        Ok(Rendering { format, bytes, line_starts, mark, marked, is_mark_outdated: false, sizes, is_whole })
    }

    /// Writes only the marked value again, so that a keystroke costs little however many there are.
    fn update(&self, mut rendering: Rendering) -> Result<Rendering, WriteError> {
        let Some(place) = &rendering.marked else { return self.render(rendering.format) };
        let (near, mark, marked) = self.write_marked(rendering.format, Extent::Near(place))?;
        if marked != rendering.marked {
            return self.render(rendering.format);
        }
        rendering.replace_mark(&near[mark]);
        if rendering.is_whole {
            rendering.sizes = self.sizes(rendering.format, rendering.bytes.len());
        }
        Ok(rendering)
    }

    fn write_marked(&self, format: Format, extent: Extent) -> Result<MarkedText, WriteError> {
        let is_saved = |place: &Place| self.objects.node(place).is_some_and(|node| node.rules.is_saved);
        let selected = self.selected_place().filter(is_saved);
        let (mut mark, mut depth) = (0..0, None);
        let bytes = formats::write_with_spans(&self.objects, format, extent, &mut |span, place| {
            // A part of a union has no text but that of the whole. An object is marked where it is declared.
            let is_around = selected.as_ref().is_some_and(|selected| place.contains(selected));
            if is_around && !span.is_empty() && Some(place.steps.len()) > depth {
                (mark, depth) = (span, Some(place.steps.len()));
            }
        })?;
        Ok((bytes, mark, selected.filter(|place| depth == Some(place.steps.len()) && depth > Some(0))))
    }

    /// The size of each format that is quick to tell, given that of one.
    pub(super) fn sizes(&self, known: Format, known_size: usize) -> Vec<(live::Format, usize)> {
        let size = |format: live::Format| match file_format(format) {
            same if same == known => Some(known_size),
            _ if known_size > MAX_COMPARED_BYTES => None,
            other => formats::write(&self.objects, other).ok().map(|file| file.len()),
        };
        live::Format::ALL.iter().filter_map(|&format| Some((format, size(format)?))).collect()
    }

    pub(super) fn pick(&mut self, format: live::Format, offset: usize) {
        let (selected, mut picked) = (self.selected_place(), None);
        let extent = extent(self.is_shown_whole(), selected.as_ref());
        let written =
            formats::write_with_spans(&self.objects, file_format(format), extent, &mut |span, place| {
                if picked.is_none() && span.contains(&offset) {
                    picked = Some(place.clone());
                }
            });
        if let Some(place) = picked.filter(|_| written.is_ok()) {
            self.reveal(&place);
        }
    }
}

fn extent(is_whole: bool, selected: Option<&Place>) -> Extent<'_> {
    if is_whole { Extent::Whole } else { Extent::Abridged(selected) }
}

impl Rendering {
    /// What is still of use once the value at `place` has been set.
    pub(super) fn outdated_at(self, place: &Place) -> Option<Self> {
        (self.marked.as_ref() == Some(place)).then_some(Self { is_mark_outdated: true, ..self })
    }

    fn replace_mark(&mut self, text: &[u8]) {
        let (old, columns) = (self.mark.clone(), columns(self.format));
        self.bytes.splice(old.clone(), text.iter().copied());
        (self.mark.end, self.is_mark_outdated) = (old.start + text.len(), false);
        // Lines are broken again from the first that looks as far as the mark, until they fall as they did.
        let unchanged =
            self.line_starts.partition_point(|start| start + columns + 4 < old.start).saturating_sub(1);
        let earlier = self.line_starts.split_off(unchanged);
        for start in line_starts(&self.bytes, earlier[0], columns) {
            let before = start.checked_sub(self.mark.end).map(|past| past + old.end);
            if let Some(index) = before.and_then(|before| earlier.binary_search(&before).ok()) {
                return self
                    .line_starts
                    .extend(earlier[index..].iter().map(|it| it - old.end + self.mark.end));
            }
            self.line_starts.push(start);
        }
    }

    /// Each byte in hexadecimal, and then those that are letters.
    fn hex_line(&self, range: Range<usize>) -> Line {
        let run = |text, offset, ink, is_marked| Run { text, offset, ink, is_marked, title: String::new() };
        let bytes = range
            .clone()
            .map(|at| run(format!("{:02x} ", self.bytes[at]), at, Ink::Text, self.mark.contains(&at)));
        let letters: String = self.bytes[range.clone()]
            .iter()
            .map(|&it| if it.is_ascii_graphic() { it.into() } else { '·' })
            .collect();
        let gap = " ".repeat(3 * (BYTES_PER_LINE - range.len()) + 1);
        bytes.chain([run(gap + &letters, range.start, Ink::Muted, false)]).collect()
    }

    fn line(&self, index: usize) -> Line {
        let start = self.line_starts[index];
        let end = self.line_starts.get(index + 1).copied().unwrap_or(self.bytes.len());
        if self.format == Format::Binary {
            return self.hex_line(start..end);
        }
        let end = end - usize::from(self.bytes[..end].ends_with(b"\n"));
        let ink = if self.bytes[start..].starts_with(b"//") { Ink::Muted } else { Ink::Text };
        let cuts = [start, self.mark.start.clamp(start, end), self.mark.end.clamp(start, end), end];
        let run = |(part, cut): (usize, &[usize])| Run {
            text: String::from_utf8_lossy(&self.bytes[cut[0]..cut[1]]).into_owned(),
            offset: cut[0],
            ink,
            is_marked: part == 1,
            title: String::new(),
        };
        cuts.windows(2).enumerate().filter(|(_, cut)| cut[0] < cut[1]).map(run).collect()
    }
}

fn columns(format: Format) -> usize {
    if format == Format::Checkpoint { STATEMENT_COLUMNS } else { COLUMNS }
}

fn line_starts(text: &[u8], first: usize, columns: usize) -> impl Iterator<Item = usize> {
    let next = move |&start: &usize| {
        let rest = &text[start..];
        let room = &rest[..rest.len().min(columns + 1)];
        let late_space =
            || memchr::memrchr(b' ', room).filter(|&space| space > columns / 2 && room.len() < rest.len());
        let is_character_start = |&index: &usize| rest.get(index).is_none_or(|byte| byte & 0xc0 != 0x80);
        let length = match memchr::memchr(b'\n', room).or_else(late_space) {
            Some(last) => last + 1,
            None => (room.len()..).find(is_character_start).unwrap_or(rest.len()),
        };
        Some(start + length).filter(|&next| next < text.len())
    };
    std::iter::successors(Some(first), next)
}
