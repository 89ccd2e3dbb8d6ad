//! Removes the doubts of a saved model with headers or clang's layout text, when its dump is gone.

use cxxray_model::{
    AlignmentRequest, Attributes, Builtin, Decl, FileId, Location, Model, RecordId, Scope, Type, TypeTable,
};
use rustc_hash::FxHashMap;

use super::alignas::operand;
use super::has_macro_in_pack;
use super::library::{Landmarks, Library};
use super::pack::PackTracker;
use crate::dump::parse_layout_text;
use crate::resolve::ReadHeader;

/// Fills in what the model lacks. What it has stays as it is.
pub(crate) fn settle(model: &mut Model, read: Option<ReadHeader>, layout_text: &str) {
    match_layouts(model, layout_text);
    let Some(read) = read.filter(|_| lacks_a_fact(model)) else { return };
    let saved = model.clone();
    let mut library = Library::new(&saved, saved.files.clone(), read);
    let (mut tracker, mut is_any_open) = (PackTracker::default(), false);
    for (id, record) in saved.records() {
        let own = &mut model.records[id];
        let attributes = &mut own.header.attributes;
        if attributes.has_pragma_pack && attributes.pragma_pack.is_none() {
            attributes.pragma_pack = packed_at(&saved, id).and_then(|at| tracker.value_at(&mut library, at));
            is_any_open |= attributes.pragma_pack.is_none();
        }
        // What a name means in a template takes the dump to tell.
        let is_instance = |scope| matches!(scope, Scope::Record(id) if saved[id].specialization.is_some());
        if record.definition.is_some() && !saved.enclosing(Scope::Record(id)).any(is_instance) {
            let fields = own.definition.iter_mut().flat_map(|it| &mut it.fields).map(|it| &mut it.attributes);
            for attributes in fields.chain([&mut own.header.attributes]) {
                read_alignments(&saved, id, attributes, &mut library, &mut model.types);
            }
        }
    }
    if is_any_open && has_macro_in_pack(&saved, &mut library) {
        model.origin.facts.insert("macro_in_pack".to_owned(), 1);
    }
    let notes = library.into_notes().into_iter().filter(|note| !saved.origin.notes.contains(note));
    model.origin.notes.extend(notes);
}

fn lacks_a_fact(model: &Model) -> bool {
    let is_unsaid = |request: &AlignmentRequest| matches!(request, AlignmentRequest::OfUnsaidType(_));
    let fields = model.records.ids().flat_map(|id| model.fields(id)).map(|field| &field.attributes);
    let mut all = fields.chain(model.records().map(|(_, record)| &record.header.attributes));
    all.any(|it| it.has_pragma_pack && it.pragma_pack.is_none() || it.alignments.iter().any(is_unsaid))
}

/// An instance has the packing of its template, where its fields are.
fn packed_at(model: &Model, id: RecordId) -> Option<Location> {
    let record = &model[id];
    if record.specialization.is_some() { model.fields(id).first()?.location } else { record.header.location }
}

fn read_alignments(
    model: &Model,
    owner: RecordId,
    attributes: &mut Attributes,
    library: &mut Library,
    types: &mut TypeTable,
) {
    for request in &mut attributes.alignments {
        if let AlignmentRequest::OfUnsaidType(Some(at)) = *request
            && let Some(ty) = operand(library, at, None).and_then(|text| type_named(model, owner, &text))
        {
            *request = AlignmentRequest::OfType(types.intern(ty));
        }
    }
}

/// A type that is aligned as the one with this name is.
fn type_named(model: &Model, owner: RecordId, text: &str) -> Option<Type> {
    let name =
        ["struct ", "union ", "enum "].iter().fold(text, |name, keyword| name.trim_start_matches(keyword));
    if name.ends_with('*') && !name.contains("::") {
        return Some(Type::Pointer(model[owner].header.ty));
    }
    let mut scopes = model.enclosing(Scope::Record(owner)).chain([Scope::Global]);
    let declared = scopes.find_map(|scope| model.find(&model.name_in(scope, name)).first().copied());
    // A base may hide the name, which is not followed here.
    let is_hiding = |decl| {
        let header = model.header(decl);
        header.name == name && matches!(header.scope, Scope::Record(id) if id != owner)
    };
    let declared = declared.filter(|_| model.bases(owner).next().is_none() || !model.decls().any(is_hiding));
    declared
        .map(|decl| model[model.header(decl).ty].clone())
        .or_else(|| Builtin::from_spelling(name).map(Type::Builtin))
}

fn match_layouts(model: &mut Model, text: &str) {
    if text.is_empty() {
        return;
    }
    let squeezed = |name: &str| {
        let words = name.split_whitespace().filter(|it| !matches!(*it, "struct" | "class" | "union"));
        words.collect::<String>()
    };
    let mut named = FxHashMap::<String, Option<RecordId>>::default();
    for (id, _) in model.records().filter(|(_, record)| record.definition.is_some()) {
        // A name that two records have names neither.
        named.entry(squeezed(&model.key(Decl::Record(id)))).and_modify(|it| *it = None).or_insert(Some(id));
    }
    for (name, layout) in parse_layout_text(text) {
        if let Some(&Some(id)) = named.get(&squeezed(name)) {
            model.compiler_layouts.entry(id).or_insert(layout);
        }
    }
}

impl Landmarks for Model {
    fn all_in(&self, file: FileId, is_there: &dyn Fn(Location, &str) -> bool) -> bool {
        // The model does not say which names a macro made, so what looks like the use of one passes.
        let is_macro =
            |at| ('A'..='Z').chain(['_']).any(|letter| is_there(at, letter.encode_utf8(&mut [0; 4])));
        self.placed_names().all(|(at, name)| at.file != file || is_there(at, name) || is_macro(at))
    }

    fn has_any_in(&self, file: FileId) -> bool {
        self.placed_names().any(|(at, _)| at.file == file)
    }
}
