//! A layout as one flat list of named parts, which other layouts of the same type can be matched with.

use cxxray_model::{Model, RecordId};

use crate::{Layouts, Part, PartKind};

/// A part of an object, seen through bases and unnamed records.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its name from the outermost object, such as `mass`, `Body::mass`, `value.low` or `(vtable pointer)`.
    pub path: String,
    /// The last step of its path.
    pub name: String,
    /// How many bases and unnamed records it lies in.
    pub depth: usize,
    /// Whether the members after it, up to the next of its depth, are its parts.
    pub is_group: bool,
    /// Where it lies, and why.
    pub part: Part,
}

impl Member {
    /// Its type, or what kind of base it is.
    pub fn description(&self, model: &Model) -> String {
        match self.part.kind {
            PartKind::Base { is_virtual, is_primary, .. } => {
                format!(
                    "{}{}base",
                    if is_primary { "primary " } else { "" },
                    if is_virtual { "virtual " } else { "" }
                )
            }
            PartKind::Field { record, index } => {
                let field = &model.fields(record)[index];
                model.type_name(field.ty)
                    + &field.bit_width.map(|width| format!(" : {width}")).unwrap_or_default()
            }
            _ => String::new(),
        }
    }
}

impl Layouts {
    /// The parts of a record by offset, holes included, with each base and unnamed record followed by its own.
    pub fn members(&self, model: &Model, id: RecordId) -> Vec<Member> {
        let mut members = Vec::new();
        let mut pending: Vec<(Part, String, usize)> =
            self.parts(model, id).into_iter().rev().map(|part| (part, String::new(), 0)).collect();
        while let Some((part, prefix, depth)) = pending.pop() {
            let (name, inner_prefix) = name(model, part.kind);
            let children = if inner_prefix.is_some() { self.children(model, &part) } else { Vec::new() };
            let inner_prefix = prefix.clone() + &inner_prefix.unwrap_or_default();
            members.push(Member { path: prefix + &name, name, depth, is_group: !children.is_empty(), part });
            pending.extend(children.into_iter().rev().map(|child| (child, inner_prefix.clone(), depth + 1)));
        }
        members
    }
}

/// The name of a part, and what the names of its own parts start with if they are listed.
fn name(model: &Model, kind: PartKind) -> (String, Option<String>) {
    match kind {
        PartKind::VtablePointer => ("(vtable pointer)".to_owned(), None),
        PartKind::VbasePointer => ("(vbase pointer)".to_owned(), None),
        PartKind::Vtordisp => ("(vtordisp)".to_owned(), None),
        PartKind::Padding => ("(padding)".to_owned(), None),
        PartKind::Base { record, .. } => {
            let name = &model[record].header.qualified_name;
            (name.clone(), Some(format!("{name}::")))
        }
        PartKind::Field { record, index } => {
            let field = &model.fields(record)[index];
            let held = model.held_record(field.ty).map(|id| &model[id]);
            let is_unnamed =
                held.is_some_and(|held| held.header.name.is_empty() && held.typedef_name.is_none());
            let step = if model.as_record(field.ty).is_some() { "." } else { "[0]." };
            match field.name.as_str() {
                "" => ("(unnamed)".to_owned(), is_unnamed.then(String::new)),
                name => (name.to_owned(), is_unnamed.then(|| format!("{name}{step}"))),
            }
        }
    }
}
