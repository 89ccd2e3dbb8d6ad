//! Finds bases that a header has and its dump has not. After a missing `#include`, nothing else shows the failure.

use cxxray_model::{Decl, RecordId, Warning};

use super::library::Library;
use super::source::logical_lines;
use crate::dump::{Flags, Kind};
use crate::resolve::Resolver;

/// The head of a class is nowhere near this long.
const MAX_HEAD_BYTES: usize = 1024;

impl Resolver<'_> {
    pub(super) fn find_lost_bases(&mut self, library: &mut Library) {
        let mut mine = self.records.ids().filter(|&id| self.model.is_mine(Decl::Record(id)));
        let has_lost = |&id: &RecordId| {
            self.written_bases(id, library)
                > Some(self.model.held_types(id).count() - self.model.fields(id).len())
        };
        if self.model.origin.triple.is_none()
            && self.model.origin.warnings.is_empty()
            && let Some(location) = mine.find(has_lost).and_then(|id| self.model[id].header.location)
        {
            self.model.origin.warnings.push(Warning::FailedCompile(self.model.place(location)));
        }
    }

    /// How many bases a plain class has at least, going by its text.
    fn written_bases(&self, id: RecordId, library: &mut Library) -> Option<usize> {
        let node = &self.unit[self.records[id].source.node];
        let is_plain =
            node.kind == Kind::Record && node.has(Flags::DEFINITION) && !node.has(Flags::FROM_MACRO);
        let location = node.location.filter(|_| is_plain && !node.name.is_empty())?;
        let source = library.source(&self.model[location.file].path)?;
        let rest = source.from(location).strip_prefix(self.unit[node.name].as_bytes())?;
        let end = memchr::memchr(b'{', &rest[..rest.len().min(MAX_HEAD_BYTES)])?;
        let lines = logical_lines(&String::from_utf8_lossy(&rest[..end]));
        let head: String = lines.iter().map(|line| line.text.as_str()).collect();
        let clause = head.trim_start().trim_start_matches("final").trim_start().strip_prefix(':')?;
        let commas = if clause.contains(['<', '(']) { 0 } else { clause.matches(',').count() };
        (!clause.contains('#') && !clause.contains("...")).then_some(1 + commas)
    }
}
