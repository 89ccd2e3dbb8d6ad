//! The attributes of enums and of their enumerators.

use cxxray_model::{Builtin, Enum};
use cxxray_reflect::schema::{Annotations, EnumRef};

use super::{Attributes, Subject, Types, comment, line};

pub(super) const ENUM: Attributes<EnumRef> = &[
    ("name", |types, it| {
        let Enum { header, typedef_name, .. } = types.enumeration(it);
        typedef_name.map_or(header, |alias| &types.model()[alias].header).name.as_str().into()
    }),
    ("qualified_name", |types, it| types.0.schema[it].name.as_str().into()),
    ("namespace", |types, it| types.namespace(types.enumeration(it).header.scope)),
    ("cpp_name", |types, it| types.0.schema[it].cpp.path.as_str().into()),
    ("cpp_type", |types, it| types.0.schema[it].cpp.spelling().into()),
    ("is_accessible", |types, it| types.0.schema[it].cpp.is_accessible.into()),
    ("file", |types, it| types.file(types.enumeration(it).header.location)),
    ("line", |types, it| line(types.enumeration(it).header.location)),
    ("comment", |types, it| comment(types.enumeration(it).header.comment.as_ref())),
    ("description", |types, it| {
        Annotations::of(types.enumeration(it).header.comment.as_ref()).description.into()
    }),
    ("is_scoped", |types, it| types.enumeration(it).is_scoped.into()),
    ("underlying_type", |types, it| {
        types.0.layouts.enum_type(types.model(), types.0.schema[it].id).map(Builtin::spelling).into()
    }),
    ("enumerators", |types, it| {
        types.list((0..types.enumeration(it).enumerators.len()).map(|index| Subject::Enumerator(it, index)))
    }),
];

pub(super) const ENUMERATOR: Attributes<(EnumRef, usize)> = &[
    ("name", |types, (it, index)| types.enumeration(it).enumerators[index].name.as_str().into()),
    ("value", |types, (it, index)| types.enumeration(it).enumerators[index].value.into()),
    ("comment", |types, (it, index)| comment(types.enumeration(it).enumerators[index].comment.as_ref())),
];

impl Types {
    fn enumeration(&self, id: EnumRef) -> &Enum {
        &self.model()[self.0.schema[id].id]
    }
}
