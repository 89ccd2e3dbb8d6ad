//! Whether a record is the same on many targets, as one table.

use std::hash::{DefaultHasher, Hash, Hasher};

use cxxray_model::{Model, RecordId, Type, needs_first};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::document::{Block, Document, code};
use crate::{Certainty, Layouts, PartKind};

/// Targets by how they lay one record out. Programs rely on these keys.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TargetTable {
    /// The record's name.
    pub name: String,
    /// Its members on any of the targets, through bases and unnamed records.
    pub members: Vec<String>,
    /// The different layouts, that of the first target first.
    pub layouts: Vec<Group>,
    /// The targets on which its layout is not known.
    pub unknown: Vec<&'static str>,
}

/// The targets on which a record's bytes mean the same, down to the members of its members.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// Their names.
    pub targets: Vec<&'static str>,
    /// Those of them for which the layout rests on an assumption, as in a what-if.
    pub assumed: Vec<&'static str>,
    /// `sizeof`.
    pub size: u64,
    /// `alignof`.
    pub align: u64,
    /// The byte order, unless nothing in the record has one.
    pub is_big_endian: Option<bool>,
    /// Where each of [`TargetTable::members`] lies, if it is there.
    pub members: Vec<Option<Place>>,
    #[serde(skip)]
    digest: u64,
}

/// Where a member lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// Its offset in bits.
    pub bit_offset: u64,
    /// Its size in bits.
    pub bit_size: u64,
    /// Tells apart members of one size whose own parts differ.
    #[serde(skip)]
    digest: u64,
}

impl TargetTable {
    /// A table with no target yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Adds the record as it is on one more target.
    pub fn add(&mut self, model: &Model, layouts: &Layouts, id: RecordId) {
        let target = layouts.target();
        let Some(layout) = layouts.record(id) else { return self.unknown.push(target.name) };
        let (digests, has_byte_order) = digests(model, layouts, id);
        let is_big_endian = has_byte_order.then_some(target.is_big_endian);
        let digest = hash((digests[&id], layout.align, is_big_endian));
        let position = self.layouts.iter().position(|group| group.digest == digest).unwrap_or_else(|| {
            let members = self.places(model, layouts, id, &digests);
            let (size, align) = (layout.size, layout.align);
            self.layouts.push(Group {
                targets: Vec::new(),
                assumed: Vec::new(),
                size,
                align,
                is_big_endian,
                members,
                digest,
            });
            self.layouts.iter_mut().for_each(|group| group.members.resize(self.members.len(), None));
            self.layouts.len() - 1
        });
        self.layouts[position].targets.push(target.name);
        self.layouts[position]
            .assumed
            .extend((layouts.certainty(id) < Certainty::Computed).then_some(target.name));
    }

    fn places(
        &mut self,
        model: &Model,
        layouts: &Layouts,
        id: RecordId,
        digests: &FxHashMap<RecordId, u64>,
    ) -> Vec<Option<Place>> {
        let mut places = vec![None; self.members.len()];
        let rows: FxHashMap<String, usize> = self.members.iter().cloned().zip(0..).collect();
        for member in layouts
            .members(model, id)
            .into_iter()
            .filter(|it| !it.is_group && it.part.kind != PartKind::Padding)
        {
            let digest = match member.part.kind {
                PartKind::Field { record, index } => {
                    content(model, layouts, model.fields(record)[index].ty, digests)
                }
                _ => 0,
            };
            let place =
                Some(Place { bit_offset: member.part.bit_offset, bit_size: member.part.bit_size, digest });
            match rows.get(&member.path).filter(|&&row| places[row].is_none()) {
                Some(&row) => places[row] = place,
                None => {
                    self.members.push(member.path);
                    places.push(place);
                }
            }
        }
        places
    }

    /// The answer, as a sentence.
    pub fn summary(&self) -> String {
        let count = |list: fn(&Group) -> usize| self.layouts.iter().map(list).sum::<usize>();
        let (name, known, assumed) =
            (code(&self.name), count(|it| it.targets.len()), count(|it| it.assumed.len()));
        let mut text = match self.layouts.len() {
            0 => format!("{name} has no known layout."),
            1 if known == 1 => format!("{name} was laid out for one target."),
            1 => format!("{name} is the same on all {known} targets."),
            layouts => format!("{name} has {layouts} different layouts on {known} targets."),
        };
        text.extend(
            (assumed > 0).then(|| format!(" On the {assumed} marked with ?, its layout is assumed.")),
        );
        text.extend(
            (!self.unknown.is_empty()).then(|| format!(" It is not known on {}.", self.unknown.join(", "))),
        );
        text
    }

    /// The rows under a heading, with a column for each layout. Each cell says whether it differs from the first.
    pub fn rows(&self) -> Vec<(String, Vec<(String, bool)>)> {
        fn row<T: PartialEq>(
            groups: &[Group],
            get: impl Fn(&Group) -> T,
            show: impl Fn(T, bool) -> String,
        ) -> Vec<(String, bool)> {
            groups
                .iter()
                .map(|group| (get(group), get(group) != get(&groups[0])))
                .map(|(it, differs)| (show(it, differs), differs))
                .collect()
        }
        let groups = &self.layouts;
        let mut rows = vec![
            ("size".to_owned(), row(groups, |it| it.size, |size, _| size.to_string())),
            ("alignment".to_owned(), row(groups, |it| it.align, |align, _| align.to_string())),
        ];
        if groups.iter().any(|it| it.is_big_endian.is_some()) {
            let word = |is_big, _| if is_big == Some(true) { "big" } else { "little" }.to_owned();
            rows.push(("byte order".to_owned(), row(groups, |it| it.is_big_endian, word)));
        }
        for (index, name) in self.members.iter().enumerate() {
            let is_like_first = |it: Place| {
                groups[0].members[index].is_some_and(|first| Place { digest: it.digest, ..first } == it)
            };
            let show = |place: Option<Place>, differs: bool| {
                place.map_or("none".to_owned(), |it| {
                    it.text() + if differs && is_like_first(it) { ", differs inside" } else { "" }
                })
            };
            rows.push((code(name), row(groups, |it| it.members[index], show)));
        }
        rows
    }

    /// The letter of each layout, and its targets.
    pub fn legend(&self) -> Vec<(String, String)> {
        let targets = |group: &Group| {
            let names = group
                .targets
                .iter()
                .map(|it| format!("{it}{}", if group.assumed.contains(it) { "?" } else { "" }));
            names.collect::<Vec<_>>().join(", ")
        };
        let letters = ('A'..='Z').chain('a'..='z');
        letters.zip(&self.layouts).map(|(letter, group)| (letter.to_string(), targets(group))).collect()
    }

    /// The whole table for people.
    pub fn document(&self) -> Document {
        let legend = self.legend();
        let heading =
            ["offset (size)".to_owned()].into_iter().chain(legend.iter().map(|it| it.0.clone())).collect();
        let rows = self
            .rows()
            .into_iter()
            .map(|(name, cells)| [name].into_iter().chain(cells.into_iter().map(|it| it.0)).collect());
        let blocks = vec![
            Block::Paragraph(self.summary()),
            Block::Table([heading].into_iter().chain(rows).collect()),
            Block::List(legend.iter().map(|(letter, targets)| format!("{letter}: {targets}")).collect()),
        ];
        Document { title: format!("{} on each target", code(&self.name)), blocks }
    }
}

impl Place {
    fn text(self) -> String {
        match (self.bit_offset % 8, self.bit_size % 8) {
            (0, 0) => format!("{} ({})", self.bit_offset / 8, self.bit_size / 8),
            (bit, _) => format!("{}:{bit} ({} b)", self.bit_offset / 8, self.bit_size),
        }
    }
}

/// A hash of the layout of a record and of each that it holds, and whether any of them has a byte order.
fn digests(model: &Model, layouts: &Layouts, root: RecordId) -> (FxHashMap<RecordId, u64>, bool) {
    let (mut digests, mut has_byte_order) = (FxHashMap::default(), false);
    for id in needs_first([root], |id| model.held_types(id).filter_map(|ty| model.held_record(ty)).collect())
    {
        let Some(layout) = layouts.record(id) else { continue };
        let bases =
            layout.bases.iter().chain(&layout.virtual_bases).filter(|it| !model.traits(it.record).is_empty);
        let bases: Vec<_> = bases.map(|it| (it.offset, digests.get(&it.record).copied())).collect();
        let fields = model.fields(id).iter().zip(&layout.fields);
        let fields: Vec<_> = fields
            .map(|(field, at)| (at.bit_offset, at.bit_size, content(model, layouts, field.ty, &digests)))
            .collect();
        has_byte_order |=
            layout.is_dynamic || model.fields(id).iter().any(|field| layouts.has_byte_order(model, field));
        digests.insert(id, hash((layout.size, bases, fields)));
    }
    (digests, has_byte_order)
}

fn content(
    model: &Model,
    layouts: &Layouts,
    ty: cxxray_model::TypeId,
    digests: &FxHashMap<RecordId, u64>,
) -> u64 {
    match *model.shape(model.types.innermost_element(ty)) {
        Type::Record(id) => digests.get(&id).copied().unwrap_or(0),
        Type::Builtin(cxxray_model::Builtin::LongDouble) => layouts.target().long_double as u64 + 1,
        _ => 0,
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Layouts {
    /// Whether a field is a bit-field, or holds numbers or pointers of several bytes itself.
    pub(crate) fn has_byte_order(&self, model: &Model, field: &cxxray_model::Field) -> bool {
        let element = model.types.innermost_element(field.ty);
        let is_wide = self.size_of(model, element).is_some_and(|room| room.size > 1);
        field.bit_width.is_some() || is_wide && model.as_record(element).is_none()
    }
}
