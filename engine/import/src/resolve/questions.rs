//! Has clang settle what its dump leaves in doubt, by compiling a few more lines after the same source.
//!
//! Every answer comes back as the layout of a record. A question that does not compile only goes unanswered.

use std::fmt::Write;

use cxxray_layout::{Doubt, DoubtCause, Layouts, Settings};
use cxxray_model::{
    AlignmentRequest, Attributes, Decl, Language, Model, RecordId, Scope, Type, TypeId, Unresolved,
    UnresolvedCause,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Resolver;
use super::type_strings::Reading;
use crate::compile::AskClang;
use crate::dump::{NodeIndex, parse_layout_text};
use crate::probe::{self, Facts, PREFIX};

/// What is asked about, apart from whole layouts: a record, or its field with this index.
type Subject = (RecordId, Option<usize>);

impl Resolver<'_> {
    pub(super) fn ask_clang(&mut self, ask: AskClang) {
        let doubted = doubted_records(&self.model);
        let (source, subjects) = questions(&self.model, &doubted);
        if subjects.is_empty() {
            return;
        }
        let text = ask(&source);
        let subject = |number: &str| subjects.get(number.parse::<usize>().ok()?).copied();
        let numbers = probe::read_layouts(&text);
        for (number, &bytes) in &numbers {
            if let Some(attributes) = subject(number).and_then(|it| attributes_mut(&mut self.model, it)) {
                attributes.alignments.retain(|request| !is_unsaid(request));
                attributes.alignments.push(AlignmentRequest::Bytes(bytes));
            }
        }
        let carrier = format!("struct {PREFIX}type<");
        for (name, _) in parse_layout_text(&text) {
            let answer = name.strip_prefix(&carrier).and_then(|it| it.strip_suffix('>')?.split_once(", "));
            if let Some((number, spelling)) = answer
                && let Some((id, Some(index))) = subject(number)
                && let ty = self.printed_type(spelling.trim_end())
                && self.is_resolved(ty)
                && let Some(definition) = &mut self.model.records[id].definition
            {
                definition.fields[index].ty = ty;
            }
        }
        self.model.untangle();
        choose_by_room(&mut self.model, &subjects, &numbers);
        let left: FxHashSet<RecordId> = doubted_records(&self.model).into_iter().collect();
        for (name, layout) in parse_layout_text(&text).filter(|_| !left.is_empty()) {
            let ty = self.printed_type(name);
            let id = self.model.as_record(ty).filter(|id| left.contains(id));
            if let Some(id) = id {
                self.model.compiler_layouts.insert(id, layout);
                choose_among_twins(&mut self.model, id);
            }
        }
        // The headers were read to settle these very doubts.
        self.model.origin.notes.clear();
    }

    /// The type that clang's layout text spells so.
    pub(super) fn printed_type(&mut self, name: &str) -> TypeId {
        let ty = self.type_from_text(name, self.site_of(NodeIndex::ROOT).read_as(Reading::Canonical));
        self.completed(ty)
    }
}

/// Clang omits default arguments even from its answers. Of the types that a member may then have, this takes the only
/// one with the size and alignment that clang has stated.
fn choose_by_room(model: &mut Model, subjects: &[Subject], numbers: &Facts) {
    let mut layouts = None;
    for (number, &(id, index)) in subjects.iter().enumerate() {
        let Some((index, all)) = index.and_then(|it| Some((it, meanings(model, model.fields(id)[it].ty)?)))
        else {
            continue;
        };
        let layouts = layouts.get_or_insert_with(|| Layouts::new(model, Settings::default()));
        let stated = ["size", "align"].map(|name| numbers.get(&format!("{name}_{number}")).copied());
        let room = |ty| layouts.size_of(model, ty).filter(|_| layouts.doubts_about(model, ty).is_empty());
        let may_be = |&ty: &TypeId| room(ty).is_none_or(|it| [Some(it.size), Some(it.align)] == stated);
        if let [only] = all.iter().copied().filter(may_be).collect::<Vec<_>>()[..]
            && !stated.contains(&None)
            && let Some(definition) = &mut model.records[id].definition
        {
            definition.fields[index].ty = only;
        }
    }
    model.untangle();
}

/// The types that an ambiguous one may be.
fn meanings(model: &Model, ty: TypeId) -> Option<&[TypeId]> {
    match model.shape(ty) {
        Type::Unresolved(Unresolved { cause: UnresolvedCause::Ambiguous(all), .. }) => Some(all),
        _ => None,
    }
}

/// Takes the first of several empty bases that differ only in an argument which the dump omits. Clang's layout then
/// checks the choice.
fn choose_among_twins(model: &mut Model, id: RecordId) {
    let Some(mut definition) = model.records[id].definition.take() else { return };
    for base in &mut definition.bases {
        let Some(all) = meanings(model, base.ty) else { continue };
        let name = |&ty: &TypeId| {
            let twin = model.as_record(ty).filter(|&it| model.traits(it).is_empty)?;
            Some(&model[twin].header.qualified_name)
        };
        if let Some(first) =
            all.first().filter(|first| all.iter().all(|it| name(it).is_some() && name(it) == name(first)))
        {
            base.ty = *first;
        }
    }
    model.records[id].definition = Some(definition);
}

fn doubted_records(model: &Model) -> Vec<RecordId> {
    let layouts = Layouts::new(model, Settings::default());
    let can_be_settled = |doubt: &Doubt| {
        use DoubtCause::{GccRule, Invalid, TooLarge, Undefined, Warned};
        match &doubt.cause {
            Warned(warning) => matches!(warning, cxxray_model::Warning::UnmodelledFlag(_)),
            cause => !matches!(cause, Undefined(_) | Invalid | TooLarge | GccRule(_)),
        }
    };
    model.records.ids().filter(|&id| layouts.doubts(id).iter().any(can_be_settled)).collect()
}

/// The lines to compile, and the subject of each number in them.
fn questions(model: &Model, records: &[RecordId]) -> (String, Vec<Subject>) {
    let is_cxx = model.origin.language == Language::Cxx;
    let (mut source, mut subjects) = (String::new(), Vec::new());
    if is_cxx {
        _ = writeln!(source, "template <int, class> struct {PREFIX}type {{}};");
    }
    let holders = holders(model);
    for &id in records {
        let Some((object, is_own)) = object_of(model, &holders, id) else { continue };
        let fields = model.fields(id).iter().enumerate().filter(|(_, field)| !field.name.is_empty());
        let fields = fields.map(|(index, it)| (Some(index), format!("{object}.{}", it.name), &it.attributes));
        let whole = (None, object.clone(), &model[id].header.attributes);
        for (index, expression, attributes) in fields.chain([whole]) {
            let (number, length) = (subjects.len(), source.len());
            if attributes.alignments.iter().any(is_unsaid) && (index.is_some() || is_own) {
                let operand =
                    if index.is_some() { expression.clone() } else { format!("__typeof__({object})") };
                source += &probe::number_question(&number.to_string(), &format!("__alignof__({operand})"));
            }
            if is_cxx && index.is_some_and(|it| meanings(model, model.fields(id)[it].ty).is_some()) {
                for (name, operator) in [("size", "sizeof"), ("align", "_Alignof")] {
                    let value = format!("{operator}(__decltype({expression}))");
                    source += &probe::number_question(&format!("{name}_{number}"), &value);
                }
            }
            let size_of = match index {
                None => Some(expression),
                Some(index) => (is_cxx && is_unresolved(model, model.fields(id)[index].ty))
                    .then(|| format!("{PREFIX}type<{number}, __decltype({expression})>")),
            };
            source.extend(size_of.map(|it| format!("enum {{ {PREFIX}size_{number} = sizeof({it}) }};")));
            if source.len() > length {
                source.push('\n');
                subjects.push((id, index));
            }
        }
    }
    (source, subjects)
}

/// The record and the index of the field that holds each record with no name.
fn holders(model: &Model) -> FxHashMap<RecordId, (RecordId, usize)> {
    let fields = |id| model.fields(id).iter().enumerate().map(move |(index, field)| (id, index, field.ty));
    let held = model.records.ids().flat_map(fields).filter_map(|(holder, index, ty)| {
        Some((model.held_record(ty).filter(|&it| model[it].header.name.is_empty())?, (holder, index)))
    });
    held.collect()
}

/// An expression through which the members of a record can be named, and whether it has that record's type.
fn object_of(
    model: &Model,
    holders: &FxHashMap<RecordId, (RecordId, usize)>,
    mut id: RecordId,
) -> Option<(String, bool)> {
    let (mut path, mut is_own) = (String::new(), None);
    for _ in 0..=holders.len() {
        let record = &model[id];
        if model.enclosing(record.header.scope).any(|scope| scope == Scope::Function) {
            return None;
        }
        if !record.header.name.is_empty() || record.typedef_name.is_some() {
            let keyword = if record.header.name.is_empty() { "" } else { record.kind.keyword() };
            let name = match (model.origin.language, record.typedef_name) {
                (Language::Cxx, _) => format!("::{}", record.header.qualified_name),
                (Language::C, Some(alias)) => model.header(Decl::Alias(alias)).name.clone(),
                (Language::C, None) => record.header.name.clone(),
            };
            let name = name.replace("(anonymous namespace)::", "");
            let is_spelled =
                !["(unnamed ", "(anonymous ", "(lambda ", "…"].iter().any(|it| name.contains(it));
            return is_spelled.then(|| (format!("(*({keyword} {name} *)0){path}"), is_own.unwrap_or(true)));
        }
        let &(holder, index) = holders.get(&id)?;
        let field = &model.fields(holder)[index];
        is_own.get_or_insert(!field.name.is_empty());
        if !field.name.is_empty() {
            let ranks =
                model.layers(field.ty).filter(|&layer| matches!(model[layer], Type::Array(..))).count();
            path = format!(".{}{}{path}", field.name, "[0]".repeat(ranks));
        }
        id = holder;
    }
    None
}

fn is_unsaid(request: &AlignmentRequest) -> bool {
    matches!(request, AlignmentRequest::OfUnsaidType(_))
}

fn is_unresolved(model: &Model, ty: TypeId) -> bool {
    !model.types.is_resolved(model.canonical(ty))
}

fn attributes_mut(model: &mut Model, (id, index): Subject) -> Option<&mut Attributes> {
    let record = &mut model.records[id];
    match index {
        Some(index) => Some(&mut record.definition.as_mut()?.fields[index].attributes),
        None => Some(&mut record.header.attributes),
    }
}
