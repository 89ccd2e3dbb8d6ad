//! Takes from the headers what the dump omits: the number in `#pragma pack` and the type in `alignas(Type)`.
//!
//! Nothing here runs a preprocessor. Where a macro or an `#if` could change the answer, there is none.

mod alignas;
mod directives;
mod library;
mod lost_bases;
mod pack;
mod saved;
mod source;

use cxxray_model::{AlignmentRequest, Attributes, Decl, FileId, Location, Model, RecordId};
use library::{Landmarks, Library};
use pack::PackTracker;
pub(crate) use saved::settle;

use super::Resolver;
use crate::dump::{Flags, Kind, NodeIndex, Unit};
use crate::resolve::ReadHeader;
use crate::resolve::syntax::words;

impl Landmarks for Unit {
    fn all_in(&self, file: FileId, is_there: &dyn Fn(Location, &str) -> bool) -> bool {
        self.nodes().all(|(_, node)| {
            !matches!(node.kind, Kind::Record | Kind::Field | Kind::Typedef | Kind::Enum | Kind::Enumerator)
                || node.has(Flags::IMPLICIT | Flags::FROM_MACRO)
                || node.location.is_none_or(|at| at.file != file || is_there(at, &self[node.name]))
        })
    }

    fn has_any_in(&self, file: FileId) -> bool {
        self.nodes().any(|(_, node)| node.location.is_some_and(|location| location.file == file))
    }
}

impl Resolver<'_> {
    pub(super) fn read_headers(&mut self, read: ReadHeader) {
        let mut library = Library::new(self.unit, self.model.files.clone(), read);
        self.read_alignments(&mut library);
        self.read_packing(&mut library);
        self.read_directives(&mut library);
        self.find_lost_bases(&mut library);
        self.model.origin.notes.extend(library.into_notes());
    }

    fn read_packing(&mut self, library: &mut Library) {
        let (mut tracker, mut is_any_open) = (PackTracker::default(), false);
        for id in self.records.ids() {
            if let Some(location) = self.packed_at(id).and_then(|node| self.unit[node].location) {
                self.model.records[id].header.attributes.pragma_pack = tracker.value_at(library, location);
                is_any_open |= self.model[id].header.attributes.pragma_pack.is_none();
            }
        }
        if is_any_open && has_macro_in_pack(&self.model, library) {
            self.model.origin.facts.insert("macro_in_pack".to_owned(), 1);
        }
    }

    /// The definition whose `#pragma pack` a record has. An instantiation has its template's.
    fn packed_at(&self, id: RecordId) -> Option<NodeIndex> {
        let node = self.records[id].source.node;
        // Without a field, an explicit instantiation cannot be told from an explicit specialization.
        let is_its_own = self.unit[node].kind == Kind::Record || self.unit.child(node, Kind::Field).is_some();
        let definition = self.patterns.of(self.unit, node).or(is_its_own.then_some(node));
        definition.filter(|_| self.model[id].header.attributes.has_pragma_pack)
    }

    fn read_alignments(&mut self, library: &mut Library) {
        let unit = self.unit;
        for decl in self.model.decls().collect::<Vec<_>>() {
            let node = self.source(decl).node;
            if let Some(alignments) =
                self.alignments(node, &self.model.header(decl).attributes.clone(), library)
            {
                self.model.header_mut(decl).attributes.alignments = alignments;
            }
            let Decl::Record(id) = decl else { continue };
            let Some(mut definition) = self.model.records[id].definition.take() else { continue };
            let nodes = unit.children_of_kind(node, |kind| kind == Kind::Field);
            for (field, (node, _)) in definition.fields.iter_mut().zip(nodes) {
                if let Some(alignments) = self.alignments(node, &field.attributes, library) {
                    field.attributes.alignments = alignments;
                }
            }
            self.model.records[id].definition = Some(definition);
        }
    }

    /// The alignments of a declaration with the types that the headers show, or `None` if it lacks none.
    fn alignments(
        &mut self,
        owner: NodeIndex,
        attributes: &Attributes,
        library: &mut Library,
    ) -> Option<Vec<AlignmentRequest>> {
        let is_unsaid = |request: &AlignmentRequest| matches!(request, AlignmentRequest::OfUnsaidType(_));
        attributes.alignments.iter().any(is_unsaid).then(|| {
            let nodes = self.unit.children_of_kind(owner, |kind| kind == Kind::AlignedAttribute);
            let complete = |(request, (attribute, _)): (&AlignmentRequest, _)| {
                let ty = is_unsaid(request).then(|| self.aligned_like(owner, attribute, library)).flatten();
                ty.map_or(*request, AlignmentRequest::OfType)
            };
            attributes.alignments.iter().zip(nodes).map(complete).collect()
        })
    }
}

/// Whether a `#pragma pack` names a macro, which clang expands and GCC does not.
fn has_macro_in_pack(model: &Model, library: &mut Library) -> bool {
    let macros = library.macros();
    let mut sources = model.files().filter(|(_, file)| !file.is_system);
    sources.any(|(_, file)| {
        library.source(&file.path).iter().flat_map(|source| &source.lines).any(|line| {
            let arguments = line.directive().and_then(|(_, rest)| rest.strip_prefix("pack"));
            arguments.is_some_and(|it| words(it).any(|word| macros.all.contains(word)))
        })
    })
}
