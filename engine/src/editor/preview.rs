//! What the objects serialize to, cut into lines, with the selected value marked.

use std::ops::Range;

use cxxray_protocol::live::{self, Ink, Line, ObjectsFile, Preview, Run};

use super::Editor;
use crate::formats::{self, Extent, Format, WriteError};
use crate::objects::Place;

/// With more values than this, the preview leaves out most of each long list.
const MAX_WHOLE_VALUES: u64 = 150_000;
/// Beside a longer file, the sizes of the other formats are not worked out on each keystroke.
const MAX_COMPARED_BYTES: usize = 100_000;
/// Long lines are broken at a space near here.
const COLUMNS: usize = 64;
/// A statement is broken only to keep a huge string from one line.
const STATEMENT_COLUMNS: usize = 1000;

/// The preview in one format, until the objects or the selection change.
pub(super) struct Rendering {
    format: Format,
    bytes: Vec<u8>,
    line_starts: Vec<usize>,
    mark: Range<usize>,
    sizes: Vec<(live::Format, usize)>,
    is_whole: bool,
}

impl From<live::Format> for Format {
    fn from(format: live::Format) -> Self {
        match format {
            live::Format::Checkpoint => Self::Checkpoint,
            live::Format::Graph => Self::Graph,
            live::Format::Json => Self::Json,
            live::Format::Image => Self::Image,
        }
    }
}

impl Editor {
    /// The lines of the preview whose indices lie in a range.
    pub fn preview(&mut self, format: live::Format, range: Range<usize>) -> Result<Preview, String> {
        if format == live::Format::Image {
            return self.image_preview(range);
        }
        let rendering = match self.preview.take().filter(|it| it.format == format.into()) {
            Some(rendering) => rendering,
            None => self.render(format.into()).map_err(|error| error.to_string())?,
        };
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
        })
    }

    /// The whole file.
    pub fn file(&self, format: live::Format) -> Result<ObjectsFile, WriteError> {
        let extension = match format {
            live::Format::Checkpoint => "chkpnt",
            live::Format::Graph => "graph",
            live::Format::Json => "json",
            live::Format::Image => "image",
        };
        let stem = self.objects.roster().entries.first().map_or("objects", |entry| &entry.1);
        Ok(ObjectsFile {
            name: format!("{stem}.{extension}"),
            bytes: formats::write(&self.objects, format.into())?,
        })
    }

    /// Also says whether all was written.
    fn write(
        &self,
        format: Format,
        spans: &mut dyn FnMut(Range<usize>, &Place),
    ) -> Result<(Vec<u8>, bool), WriteError> {
        let (selected, is_whole) =
            (self.selected_place(), self.objects.count(MAX_WHOLE_VALUES) <= MAX_WHOLE_VALUES);
        let extent = if is_whole { Extent::Whole } else { Extent::Abridged(selected.as_ref()) };
        Ok((formats::write_with_spans(&self.objects, format, extent, spans)?, is_whole))
    }

    fn render(&self, format: Format) -> Result<Rendering, WriteError> {
        let selected = self.selected_place();
        let (mut mark, mut depth) = (0..0, None);
        let (bytes, is_whole) = self.write(format, &mut |span, place| {
            // A part of a union has no text but that of the whole. An object is marked where it is declared.
            let is_around = selected.as_ref().is_some_and(|selected| place.contains(selected));
            if is_around && !span.is_empty() && Some(place.steps.len()) > depth {
                (mark, depth) = (span, Some(place.steps.len()));
            }
        })?;
        if selected.and_then(|place| self.objects.node(&place)).is_none_or(|node| !node.rules.is_saved) {
            mark = 0..0;
        }
        let line_starts =
            line_starts(&bytes, if format == Format::Checkpoint { STATEMENT_COLUMNS } else { COLUMNS });
        let sizes = if is_whole { self.sizes(format, bytes.len()) } else { Vec::new() };
        Ok(Rendering { format, bytes, line_starts, mark, sizes, is_whole })
    }

    /// The size of each format that is quick to tell, given that of one.
    pub(super) fn sizes(&self, known: Format, known_size: usize) -> Vec<(live::Format, usize)> {
        let size = |format: live::Format| match Format::from(format) {
            same if same == known => Some(known_size),
            _ if known_size > MAX_COMPARED_BYTES => None,
            other => formats::write(&self.objects, other).ok().map(|file| file.len()),
        };
        live::Format::ALL.iter().filter_map(|&format| Some((format, size(format)?))).collect()
    }

    pub(super) fn pick(&mut self, format: live::Format, offset: usize) {
        let mut picked = None;
        let written = self.write(format.into(), &mut |span, place| {
            if picked.is_none() && span.contains(&offset) {
                picked = Some(place.clone());
            }
        });
        if let Some(place) = picked.filter(|_| written.is_ok()) {
            self.reveal(&place);
        }
    }
}

impl Rendering {
    fn line(&self, index: usize) -> Line {
        let start = self.line_starts[index];
        let end = self.line_starts.get(index + 1).copied().unwrap_or(self.bytes.len());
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

fn line_starts(text: &[u8], columns: usize) -> Vec<usize> {
    let (mut starts, mut start) = (Vec::new(), 0);
    while start < text.len() {
        starts.push(start);
        let rest = &text[start..];
        let room = &rest[..rest.len().min(columns + 1)];
        let late_space =
            || memchr::memrchr(b' ', room).filter(|&space| space > columns / 2 && room.len() < rest.len());
        let is_character_start = |&index: &usize| rest.get(index).is_none_or(|byte| byte & 0xc0 != 0x80);
        start += match memchr::memchr(b'\n', room).or_else(late_space) {
            Some(last) => last + 1,
            None => (room.len()..).find(is_character_start).unwrap_or(rest.len()),
        };
    }
    starts
}
