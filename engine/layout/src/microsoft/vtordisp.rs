//! Which virtual bases get a vtordisp: a field that lets overrides find their object during construction.

use cxxray_model::{MethodKind, RecordId};
use rustc_hash::FxHashSet;

use crate::blueprint::{BasePlan, Blueprint};

pub(super) fn bases_with_vtordisp(blueprint: &Blueprint, virtual_bases: &[BasePlan]) -> FxHashSet<RecordId> {
    let Blueprint { model, id, traits, .. } = *blueprint;
    let inherited = blueprint.bases.iter().flat_map(|base| &base.layout.virtual_bases);
    let mut found: FxHashSet<RecordId> =
        inherited.filter(|base| base.has_vtordisp).map(|base| base.record).collect();
    if virtual_bases.is_empty() || !traits.has_user_constructor && !traits.has_user_destructor {
        return found;
    }
    let functions = model.virtual_functions(id).into_iter().filter(|function| {
        function.overridden_by.last() == Some(&id)
            && !function.is_pure
            && function.method.kind == MethodKind::Instance
    });
    let overridden: FxHashSet<RecordId> = functions.map(|function| function.introduced_by).collect();
    for base in virtual_bases {
        let mut pending = vec![base.id];
        while let Some(class) = pending.pop() {
            if overridden.contains(&class) {
                found.insert(base.id);
                break;
            }
            pending.extend(blueprint.bases_of(class).filter(|base| !base.is_virtual).map(|base| base.id));
        }
    }
    found
}
