//! Makes sure that a stored model keeps the promises of a resolved one, so that nothing later panics or loops.

use crate::{Arena, Decl, Id, Model, Reference, References, Scope, Type, TypeId};

const MAX_SCOPE_DEPTH: usize = 100_000;

/// Rebuilds the table of types, or gives `None` if the model is not sound.
pub(super) fn complete(model: &mut Model, mut types: Vec<Type>) -> Option<()> {
    let limits = Limits::of(model, types.len());
    let is_in_range = limits.hold_for_all(&mut model.files)
        && limits.hold_for_all(&mut model.namespaces)
        && limits.hold_for_all(&mut model.templates)
        && limits.hold_for_all(&mut model.records)
        && limits.hold_for_all(&mut model.enums)
        && limits.hold_for_all(&mut model.aliases)
        && limits.hold_for(&mut model.globals)
        && types.iter_mut().enumerate().all(|(index, ty)| Limits { types: index, ..limits }.hold_for(ty));
    is_in_range.then_some(())?;

    for (index, ty) in types.into_iter().enumerate() {
        let id = match ty {
            Type::Alias(alias) => {
                let target = Some(model[alias].target).filter(|target| target.index() < index)?;
                model.types.intern_alias(alias, target)
            }
            Type::SizedPointer(_, bytes) if !matches!(bytes, 4 | 8) => return None,
            other => model.types.intern(other),
        };
        (id == TypeId::new(index)).then_some(())?;
    }
    let has_outer_parent = |(id, parent): (usize, Scope)| match parent {
        Scope::Namespace(outer) => outer.index() < id,
        _ => true,
    };
    let is_sound = model.namespaces().map(|(id, it)| (id.index(), it.parent)).all(has_outer_parent)
        && model.decls().all(|decl| is_sound(model, decl));
    is_sound.then_some(())
}

fn is_sound(model: &Model, decl: Decl) -> bool {
    let header = model.header(decl);
    let has_own_type = match decl {
        Decl::Record(id) => {
            model[header.ty] == Type::Record(id)
                && !model.is_tangled(id)
                && model[id].specialization.as_ref().is_none_or(|it| it.significant <= it.arguments.len())
        }
        Decl::Enum(id) => model[header.ty] == Type::Enum(id),
        Decl::Alias(id) => model.canonical(header.ty) == model.canonical(model[id].target),
    };
    has_own_type
        && header.attributes.pragma_pack.is_none_or(|bytes| bytes.is_power_of_two() && bytes <= 16)
        && model.enclosing(header.scope).nth(MAX_SCOPE_DEPTH).is_none()
}

/// How many there are of each kind of entity.
#[derive(Clone, Copy)]
struct Limits {
    files: usize,
    namespaces: usize,
    templates: usize,
    records: usize,
    enums: usize,
    aliases: usize,
    types: usize,
}

impl Limits {
    fn of(model: &Model, types: usize) -> Self {
        Self {
            files: model.files.len(),
            namespaces: model.namespaces.len(),
            templates: model.templates.len(),
            records: model.records.len(),
            enums: model.enums.len(),
            aliases: model.aliases.len(),
            types,
        }
    }

    fn hold_for_all<I: Id, T: References>(self, arena: &mut Arena<I, T>) -> bool {
        arena.ids().all(|id| self.hold_for(&mut arena[id]))
    }

    fn hold_for(self, entity: &mut impl References) -> bool {
        let mut holds = true;
        entity.each_reference(&mut |reference| {
            holds &= match reference {
                Reference::File(id) => id.index() < self.files,
                Reference::Namespace(id) => id.index() < self.namespaces,
                Reference::Template(id) => id.index() < self.templates,
                Reference::Record(id) => id.index() < self.records,
                Reference::Enum(id) => id.index() < self.enums,
                Reference::Alias(id) => id.index() < self.aliases,
                Reference::Type(id) => id.index() < self.types,
            };
        });
        holds
    }
}
