//! Whether a record can be made without arguments.

use cxxray_model::{
    Access, Argument, Decl, Definition, Field, Method, MethodKind, Model, RecordId, RecordKind, Scope, Type,
};
use rustc_hash::FxHashMap;

use super::Construction;

/// Remembers the answer for each record, as a base or member of another or on its own.
#[derive(Default)]
pub(super) struct Constructibility {
    known: FxHashMap<(RecordId, Access), Construction>,
}

impl Constructibility {
    pub(super) fn of(&mut self, model: &Model, id: RecordId) -> Construction {
        match &model[id].definition {
            Some(definition) if definition.traits.is_abstract => Construction::Abstract,
            _ => self.with_access(model, id, Access::Public),
        }
    }

    fn with_access(&mut self, model: &Model, id: RecordId, access: Access) -> Construction {
        if let Some(&known) = self.known.get(&(id, access)) {
            return known;
        }
        // A failed compile can leave a record that holds itself.
        self.known.insert((id, access), Construction::Unavailable);
        let found = match &model[id].definition {
            None => Construction::Unavailable,
            // The library's default constructors are often templates, which the model leaves out.
            Some(_) if !model.is_mine(Decl::Record(id)) => Construction::Available,
            Some(definition) => self.judge(model, id, definition, access),
        };
        self.known.insert((id, access), found);
        found
    }

    fn judge(
        &mut self,
        model: &Model,
        id: RecordId,
        definition: &Definition,
        access: Access,
    ) -> Construction {
        let of_kind = |kind| definition.methods.iter().filter(move |method| method.kind == kind);
        if of_kind(MethodKind::Destructor).any(|method| method.is_deleted || method.access > access) {
            return Construction::Unavailable;
        }
        let mut candidates =
            of_kind(MethodKind::Constructor).filter(|method| method.required_parameters == 0);
        match (candidates.next(), candidates.next()) {
            (None, _) if !definition.traits.has_user_constructor => self.implicit(model, id, definition),
            (Some(only), None) if !only.is_deleted && only.access <= access => {
                if only.is_defined || !is_templated(model, id) {
                    Construction::Available
                } else {
                    Construction::Uninstantiated
                }
            }
            _ => Construction::Unavailable,
        }
    }

    fn implicit(&mut self, model: &Model, id: RecordId, definition: &Definition) -> Construction {
        let mut parts: Vec<Construction> =
            model.bases(id).map(|(base, _)| self.with_access(model, base, Access::Protected)).collect();
        let is_union = model[id].kind == RecordKind::Union;
        let uninitialized = definition.fields.iter().filter(|field| field.initializer.is_none());
        parts.extend(uninitialized.map(|field| self.field(model, field, is_union)));
        let worst = [Construction::Unavailable, Construction::Uninstantiated];
        worst.into_iter().find(|it| parts.contains(it)).unwrap_or(Construction::Available)
    }

    fn field(&mut self, model: &Model, field: &Field, is_in_union: bool) -> Construction {
        let held = model.held_record(field.ty);
        let is_trivial =
            held.and_then(|id| model[id].definition.as_ref()).is_none_or(|it| it.traits.is_trivial);
        let needs_initializer = matches!(model.shape(field.ty), Type::Reference(..))
            || if is_in_union { !is_trivial } else { is_trivial && model.qualifiers(field.ty).is_const };
        match held {
            _ if needs_initializer => Construction::Unavailable,
            Some(id) => self.with_access(model, id, Access::Public),
            None => Construction::Available,
        }
    }
}

pub fn is_templated(model: &Model, id: RecordId) -> bool {
    let mut scopes = model.enclosing(Scope::Record(id));
    scopes.any(|scope| matches!(scope, Scope::Record(id) if model[id].specialization.is_some()))
}

/// Whether it is a template over a class that is only declared, with a destructor that has never been compiled.
/// Such a destructor most often releases the object, which takes that class's definition.
pub fn is_handle_to_incomplete(model: &Model, id: RecordId) -> bool {
    let arguments =
        model[id].specialization.iter().flat_map(|it| &it.arguments).filter_map(Argument::as_type);
    let is_only_declared = |held: RecordId| model[held].definition.is_none() && !is_templated(model, held);
    let is_untried = |method: &Method| method.kind == MethodKind::Destructor && !method.is_defined;
    arguments.filter_map(|ty| model.as_record(ty)).any(is_only_declared)
        && model[id].definition.as_ref().is_none_or(|definition| definition.methods.iter().any(is_untried))
}
