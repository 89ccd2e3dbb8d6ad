//! The attributes of classes and of their bases.

use cxxray_layout::RecordLayout;
use cxxray_model::{Base, Header, Record, RecordId, Scope, Traits};
use cxxray_reflect::schema::{Annotations, Construction, Member, RecordRef, Storage};
use minijinja::Value;

use super::{Attributes, Subject, Types, comment, line};

pub(super) const CLASS: Attributes<RecordRef> = &[
    ("name", |types, it| {
        let record = types.record(it);
        record.typedef_name.map_or(&record.header, |alias| &types.model()[alias].header).name.as_str().into()
    }),
    ("qualified_name", |types, it| types.0.schema[it].name.as_str().into()),
    ("namespace", |types, it| types.namespace(types.header(it).scope)),
    ("cpp_name", |types, it| types.0.schema[it].cpp.path.as_str().into()),
    ("cpp_type", |types, it| types.0.schema[it].cpp.spelling().into()),
    ("is_accessible", |types, it| types.0.schema[it].cpp.is_accessible.into()),
    ("keyword", |types, it| types.record(it).kind.keyword().into()),
    ("file", |types, it| types.file(types.header(it).location)),
    ("line", |types, it| line(types.header(it).location)),
    ("comment", |types, it| comment(types.header(it).comment.as_ref())),
    ("description", |types, it| Annotations::of(types.header(it).comment.as_ref()).description.into()),
    ("bases", |types, it| types.list((0..types.bases(it).len()).map(|index| Subject::Base(it, index)))),
    ("subclasses", |types, it| {
        types.list(types.0.subclasses.get(&it).into_iter().flatten().map(|&record| Subject::Class(record)))
    }),
    ("fields", |types, it| types.data_members(it, false)),
    ("statics", |types, it| types.data_members(it, true)),
    ("methods", |types, it| {
        types.list((0..types.model().methods(types.id(it)).len()).map(|index| Subject::Method(it, index)))
    }),
    ("size", |types, it| types.layout(it).map(|layout| layout.size).into()),
    ("align", |types, it| types.layout(it).map(|layout| layout.align).into()),
    ("certainty", |types, it| types.0.layouts.certainty(types.id(it)).to_string().into()),
    ("doubts", |types, it| {
        types.0.layouts.doubts(types.id(it)).iter().map(|doubt| doubt.describe(types.model())).collect()
    }),
    ("is_template", |types, it| {
        let model = types.model();
        let is_specialization =
            |scope| matches!(scope, Scope::Record(id) if model[id].specialization.is_some());
        model.enclosing(Scope::Record(types.id(it))).any(is_specialization).into()
    }),
    ("is_abstract", |types, it| types.traits(it).is_abstract.into()),
    ("is_polymorphic", |types, it| types.traits(it).is_polymorphic.into()),
    ("is_final", |types, it| types.header(it).attributes.is_final.into()),
    ("is_aggregate", |types, it| types.traits(it).is_aggregate.into()),
    ("is_standard_layout", |types, it| types.traits(it).is_standard_layout.into()),
    ("is_trivially_copyable", |types, it| types.traits(it).is_trivially_copyable.into()),
    ("is_default_constructible", |types, it| {
        (types.0.schema[it].construction == Construction::Available).into()
    }),
    ("is_copyable", |types, it| types.is_copyable(types.0.schema[it].ty).into()),
];

pub(super) const BASE: Attributes<(RecordRef, usize)> = &[
    ("name", |types, (it, index)| types.model().type_name(types.bases(it)[index].ty).into()),
    ("class", |types, (it, index)| {
        types.model().as_record(types.bases(it)[index].ty).map(|id| types.class(id)).into()
    }),
    ("access", |types, (it, index)| types.bases(it)[index].access.keyword().into()),
    ("is_virtual", |types, (it, index)| types.bases(it)[index].is_virtual.into()),
    ("offset", |types, (it, index)| types.base_offset(it, &types.bases(it)[index]).into()),
    ("omission", |types, (it, index)| types.base_omission(it, &types.bases(it)[index]).into()),
];

impl Types {
    pub(super) fn id(&self, record: RecordRef) -> RecordId {
        self.0.schema[record].id
    }

    fn record(&self, record: RecordRef) -> &Record {
        &self.model()[self.id(record)]
    }

    fn header(&self, record: RecordRef) -> &Header {
        &self.record(record).header
    }

    fn traits(&self, record: RecordRef) -> Traits {
        self.model().traits(self.id(record))
    }

    fn layout(&self, record: RecordRef) -> Option<&RecordLayout> {
        self.0.layouts.record(self.id(record))
    }

    fn bases(&self, record: RecordRef) -> &[Base] {
        self.record(record).definition.as_ref().map_or(&[], |definition| &definition.bases)
    }

    fn base_offset(&self, record: RecordRef, base: &Base) -> Option<u64> {
        let (layout, id) = (self.layout(record)?, self.model().as_record(base.ty)?);
        let candidates = if base.is_virtual { &layout.virtual_bases } else { &layout.bases };
        candidates.iter().find(|placed| placed.record == id).map(|placed| placed.offset)
    }

    fn base_omission(&self, record: RecordRef, base: &Base) -> Option<String> {
        let (schema, name) = (&self.0.schema, self.model().type_name(base.ty));
        let is_base = |it: &Member| matches!(it.storage, Storage::Base(id, _) if self.model().as_record(base.ty) == Some(id));
        if schema[record].members.iter().any(is_base) {
            return Some("a type of the standard library is not a class of the export".to_owned());
        }
        let omission =
            schema.omitted_bases().iter().find(|it| it.record == self.id(record) && it.name == name);
        omission.map(|omission| omission.reason.to_string())
    }

    fn data_members(&self, record: RecordRef, are_static: bool) -> Value {
        let members = self.0.members[record].iter().enumerate();
        let wanted = members.filter(|(_, member)| member.is_static == are_static);
        self.list(wanted.map(|(index, _)| Subject::Field(record, index)))
    }
}
