//! Pointers to members, whose size under Microsoft's rules depends on how their class inherits.

use cxxray_model::{Decl, Model, RecordId, Scope, TypeId};

use crate::measure::Measurer;
use crate::{DoubtCause, SizeAlign};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Inheritance {
    Single,
    Multiple,
    Virtual,
    Unspecified,
}

pub(crate) fn member_pointer(measurer: &mut Measurer, class: TypeId, is_method: bool) -> Option<SizeAlign> {
    let model = measurer.model;
    let Some(class) = model.as_record(class) else {
        return measurer.give_up(DoubtCause::Unresolved(model.unqualified(class)));
    };
    let inheritance = inheritance(model, class);
    if model[class].header.attributes.has_inheritance_keyword {
        measurer.doubt(DoubtCause::Unsaid(
            "an inheritance model from a keyword or pragma, which the dump omits; the class's own is assumed",
        ));
    }
    if is_method && inheritance == Inheritance::Multiple && may_have_been_fixed_early(measurer, class) {
        measurer.doubt(DoubtCause::Unsaid(
            "whether a virtual function comes before the class's first pointer to a member; one is assumed to",
        ));
    }

    let pointer_bytes = measurer.layouts.target.pointer_bytes;
    let integers = match inheritance {
        Inheritance::Single => u64::from(!is_method),
        Inheritance::Multiple => 1,
        Inheritance::Virtual => 2,
        Inheritance::Unspecified => 3,
    };
    let size = integers * 4 + if is_method { pointer_bytes } else { 0 };
    Some(match pointer_bytes {
        4 => SizeAlign { size, align: if size > 4 { 8 } else { 4 } },
        _ if is_method => SizeAlign { size: size.next_multiple_of(8), align: 8 },
        _ => SizeAlign { size, align: 4 },
    })
}

fn inheritance(model: &Model, class: RecordId) -> Inheritance {
    if model[class].definition.is_none() || model[class].header.attributes.has_unspecified_inheritance {
        return Inheritance::Unspecified;
    }
    let family: Vec<RecordId> = model.with_ancestors(class);
    let adds_vtable =
        |id: RecordId, base: RecordId| model.traits(id).is_polymorphic && !model.traits(base).is_polymorphic;
    if family.iter().any(|&id| model.bases(id).any(|(_, base)| base.is_virtual)) {
        Inheritance::Virtual
    } else if family
        .iter()
        .any(|&id| model.bases(id).count() > 1 || model.bases(id).any(|(base, _)| adds_vtable(id, base)))
    {
        Inheritance::Multiple
    } else {
        Inheritance::Single
    }
}

/// The model is fixed at first use. Inside the class, that can be before a function makes it polymorphic.
fn may_have_been_fixed_early(measurer: &Measurer, class: RecordId) -> bool {
    let model = measurer.model;
    let Some(Decl::Record(user)) = measurer.subject else { return false };
    let is_inside = model.enclosing(Scope::Record(user)).any(|scope| scope == Scope::Record(class));
    let mut bases = model.bases(class);
    let has_one_plain_base =
        bases.next().is_some_and(|(base, _)| !model.traits(base).is_polymorphic) && bases.next().is_none();
    is_inside && has_one_plain_base && model.traits(class).is_polymorphic
}
