//! What holds, points to, derives from or renames a type.

use cxxray_protocol::types::{Entry, Section, Span};

use super::{Dump, section};
use crate::model::{Argument, Decl, Field, Model, RecordId, Scope, Type, TypeId};

/// Types that nest deeper than this are not searched further.
const MAX_DEPTH: u32 = 16;

/// How a member's type involves another. The later ones are the looser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Value,
    Pointer,
    Argument,
}

impl Dump {
    pub(super) fn uses(&self, key: &str) -> Result<Vec<Section>, String> {
        let model = &self.model;
        let decl = self.find(key)?;
        let wanted = model.header(decl).ty;
        let mut records: Vec<RecordId> = model.records().map(|(id, _)| id).collect();
        records.sort_by_key(|&id| !model.is_mine(Decl::Record(id)));

        let fields = records.iter().flat_map(|&id| {
            model[id]
                .definition
                .iter()
                .flat_map(|definition| &definition.fields)
                .map(move |field| (id, field))
        });
        let fields: Vec<_> = fields
            .filter_map(|(id, field)| Some((use_of(model, field.ty, wanted, MAX_DEPTH)?, id, field)))
            .collect();
        let members = |title, kind| {
            let found = fields.iter().filter(|(how, ..)| *how == kind);
            section(title, found, |&(_, owner, field)| self.member_entry(owner, field))
        };
        let is_wanted = |ty| use_of(model, ty, wanted, MAX_DEPTH) == Some(Use::Value);
        let derived = records.iter().filter(|&&id| model.bases(id).any(|(_, base)| is_wanted(base.ty)));
        let aliases = self.catalog.listed().filter_map(|other| match other {
            Decl::Alias(id) if other != decl => Some((other, model[id].target)).filter(|it| is_wanted(it.1)),
            _ => None,
        });
        let sections = [
            members("Held by value in", Use::Value),
            members("Pointed to by", Use::Pointer),
            members("A template argument in", Use::Argument),
            section("A base of", derived, |&id| Entry {
                code: self.spell_decl(Decl::Record(id)),
                note: Vec::new(),
            }),
            section("Named by", aliases, |(alias, target)| Entry {
                code: self.spell_decl(alias),
                note: self.spell(target, Scope::Global),
            }),
        ];
        Ok(sections.into_iter().flatten().collect())
    }

    fn member_entry(&self, owner: RecordId, field: &Field) -> Entry {
        let name = if field.name.is_empty() { "(anonymous)" } else { &field.name };
        let mut code = self.spell_decl(Decl::Record(owner));
        code.push(Span::plain(format!("::{name}")));
        Entry { code, note: self.spell(field.ty, Scope::Record(owner)) }
    }
}

/// How `ty` involves `wanted`. An alias is matched by name: not every `double` is a `Seconds`.
fn use_of(model: &Model, ty: TypeId, wanted: TypeId, depth: u32) -> Option<Use> {
    if ty == wanted {
        return Some(Use::Value);
    }
    let depth = depth.checked_sub(1)?;
    let within = |inner, how: Use| use_of(model, inner, wanted, depth).map(|found| found.max(how));
    match model[ty] {
        Type::Alias(id) => within(model[id].target, Use::Value),
        Type::Qualified(_, inner) | Type::Array(inner, _) | Type::Atomic(inner) => within(inner, Use::Value),
        Type::Pointer(inner) | Type::SizedPointer(inner, _) | Type::Reference(_, inner) => {
            within(inner, Use::Pointer)
        }
        Type::Record(id) => {
            let specialization = model[id].specialization.as_ref()?;
            specialization.arguments[..specialization.significant].iter().find_map(|argument| match *argument
            {
                Argument::Type(inner) => within(inner, Use::Argument),
                _ => None,
            })
        }
        _ => None,
    }
}
