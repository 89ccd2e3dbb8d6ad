//! A layout as one flat list of named parts, which other layouts of the same type can be matched with.

use std::rc::Rc;

use cxxray_model::{Model, RecordId};

use crate::{Layouts, Part, PartKind};

/// The path of a member of a deeper base starts at that base, so that paths do not grow with the depth.
const MAX_BASES_IN_PATH: usize = 16;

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
        self.members_opening(model, id, |_, _, is_plain| is_plain)
    }

    /// The same, with the parts that `opens` picks followed by their own. It is given a part, its depth, and whether it
    /// is a base or an unnamed record.
    pub fn members_opening(
        &self,
        model: &Model,
        id: RecordId,
        opens: impl Fn(&Part, usize, bool) -> bool,
    ) -> Vec<Member> {
        let mut members = Vec::new();
        let mut pending: Vec<(Part, Rc<str>, usize)> =
            self.parts(model, id).into_iter().rev().map(|part| (part, Rc::from(""), 0)).collect();
        while let Some((part, prefix, depth)) = pending.pop() {
            let (name, step, is_plain) = name(model, part.kind);
            let children =
                if opens(&part, depth, is_plain) { self.children(model, &part) } else { Vec::new() };
            let is_deep_base = depth >= MAX_BASES_IN_PATH && matches!(part.kind, PartKind::Base { .. });
            let inner_prefix: Rc<str> = if is_deep_base { step } else { format!("{prefix}{step}") }.into();
            members.push(Member {
                path: format!("{prefix}{name}"),
                name,
                depth,
                is_group: !children.is_empty(),
                part,
            });
            pending.extend(children.into_iter().rev().map(|child| (child, inner_prefix.clone(), depth + 1)));
        }
        members
    }
}

/// The name of a part, what the names of its own parts start with, and whether it is a base or an unnamed record.
pub(crate) fn name(model: &Model, kind: PartKind) -> (String, String, bool) {
    let hidden = |name: &str| (format!("({name})"), String::new(), false);
    match kind {
        PartKind::VtablePointer => hidden("vtable pointer"),
        PartKind::VbasePointer => hidden("vbase pointer"),
        PartKind::Vtordisp => hidden("vtordisp"),
        PartKind::Padding => hidden("padding"),
        PartKind::Base { record, .. } => {
            let name = &model[record].header.qualified_name;
            (name.clone(), format!("{name}::"), true)
        }
        PartKind::Field { record, index } => {
            let field = &model.fields(record)[index];
            let held = model.held_record(field.ty).map(|id| &model[id]);
            let is_unnamed =
                held.is_some_and(|held| held.header.name.is_empty() && held.typedef_name.is_none());
            let step = if model.as_record(field.ty).is_some() { "." } else { "[0]." };
            match field.name.as_str() {
                "" => ("(unnamed)".to_owned(), String::new(), is_unnamed),
                name => (name.to_owned(), format!("{name}{step}"), is_unnamed),
            }
        }
    }
}
