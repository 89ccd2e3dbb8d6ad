//! The sizes and offsets that stand beside the lines of a file in the editor.

use cxxray_layout::{PartKind, offsets};
use cxxray_model::{Decl, FileId, Order, RecordId};
use cxxray_protocol::code::{LineNote, Lines, ShowLines};
use rustc_hash::FxHashSet;

use crate::Dump;

/// The offsets of further members on one line are left off.
const MAX_ON_A_LINE: usize = 3;

impl Dump {
    pub(crate) fn lines(&self, ShowLines { path, shown, is_hex }: ShowLines) -> Lines {
        let file = self.model.files().find(|(_, file)| file.path == path).map(|it| it.0);
        let shown = shown.and_then(|key| self.find(&key).ok());
        let (mut notes, mut taken) = (Vec::new(), FxHashSet::default());
        for decl in shown.into_iter().chain(self.catalog.listed()) {
            if let (Decl::Record(id), Some(at)) = (decl, self.model.header(decl).location)
                && Some(at.file) == file
                && self.model[id].definition.is_some()
            {
                let own = self.notes_of(id, at.file, at.line, is_hex);
                notes.extend(own.into_iter().filter(|note| taken.insert(note.line)));
            }
        }
        notes.order_by_key(|note| note.line);
        Lines { path, notes, is_shown_gone: shown.is_none() }
    }

    /// The heading comes first.
    fn notes_of(&self, id: RecordId, file: FileId, line: u32, is_hex: bool) -> Vec<LineNote> {
        let note = |line, is_heading, figure| LineNote {
            line,
            key: self.key(Decl::Record(id)),
            is_heading,
            figure,
            padding_bits: 0,
        };
        let size = self.layouts.record(id).map_or("? B".to_owned(), |layout| format!("{} B", layout.size));
        let mut notes = vec![note(line, true, size)];
        let is_unnamed =
            |part: &cxxray_layout::Part, _, is_plain| is_plain && !matches!(part.kind, PartKind::Base { .. });
        let mut is_after_field = false;
        for member in self.layouts.members_opening(&self.model, id, is_unnamed) {
            let (part, last) = (member.part, notes.len() - 1);
            let PartKind::Field { record, index } = part.kind else {
                is_after_field &= part.kind == PartKind::Padding;
                let bits = u32::try_from(part.bit_size).unwrap_or(u32::MAX) * u32::from(is_after_field);
                notes[last].padding_bits = notes[last].padding_bits.saturating_add(bits);
                continue;
            };
            let field = &self.model.fields(record)[index];
            let at = field.location.filter(|at| at.file == file);
            is_after_field = at.is_some();
            let Some(at) = at else { continue };
            let byte = offsets::written(part.bit_offset / 8, is_hex);
            let offset =
                if field.bit_width.is_some() { format!("{byte}:{}", part.bit_offset % 8) } else { byte };
            let earlier = &mut notes[last];
            match earlier.figure.matches(' ').count() + 1 {
                _ if earlier.is_heading || earlier.line != at.line => {
                    notes.push(note(at.line, false, offset))
                }
                ..MAX_ON_A_LINE => earlier.figure += &format!(" {offset}"),
                MAX_ON_A_LINE => earlier.figure += " …",
                _ => {}
            }
        }
        notes
    }
}
