//! Checks a layout against clang's own, and lets clang's settle what the dump omits.

use cxxray_model::{CompilerLayout, Decl, Order, Warning};

use crate::blueprint::{Blueprint, PACK_VALUES};
use crate::measure::MAX_BYTES;
use crate::record::Rule;
use crate::{BaseLayout, Doubt, DoubtCause, Entry, RecordLayout};

/// The entry for a record whose layout clang has printed too.
pub(crate) fn confirm(
    blueprint: &Blueprint,
    ours: RecordLayout,
    mut doubts: Vec<Doubt>,
    theirs: &CompilerLayout,
) -> Entry {
    let subject = Some(Decl::Record(blueprint.id));
    let may_vary = doubts
        .iter()
        .any(|doubt| doubt.subject == subject && matches!(doubt.cause, DoubtCause::PragmaPack { .. }));
    let packings = PACK_VALUES.into_iter().filter(|_| may_vary).map(|pack| blueprint.packed_to(pack).place());
    let mut layout =
        packings.into_iter().find(|layout| difference(blueprint, layout, theirs).is_none()).unwrap_or(ours);

    let is_omission = |doubt: &Doubt| {
        use DoubtCause::{AlignasType, PragmaPack, RivalTarget, Unsaid, UnsupportedTarget, Warned};
        matches!(
            doubt.cause,
            PragmaPack { .. }
                | AlignasType
                | Unsaid(_)
                | RivalTarget { .. }
                | UnsupportedTarget { .. }
                | Warned(Warning::UnmodelledFlag(_))
        )
    };
    match difference(blueprint, &layout, theirs) {
        None => doubts.retain(|doubt| {
            use DoubtCause::{Disagreement, FailedCompile, Warned};
            matches!(doubt.cause, FailedCompile | Disagreement(_) | Warned(Warning::UnaskedCompiler(_)))
        }),
        Some(difference) => {
            let is_explained = !doubts.is_empty();
            let is_adopted = adopt(&mut layout, theirs).is_some();
            if is_explained && is_adopted {
                doubts.retain(|doubt| !is_omission(doubt));
            } else {
                doubts
                    .insert(0, Doubt { subject, member: None, cause: DoubtCause::Disagreement(difference) });
            }
        }
    }
    Entry { layout: Some(layout), doubts, is_confirmed: true, typed: Vec::new() }
}

/// The same under GCC's rules. Clang's layout confirms nothing then, but it shows the number in `#pragma pack`.
pub(crate) fn learn(
    blueprint: &Blueprint,
    mut layout: RecordLayout,
    mut doubts: Vec<Doubt>,
    theirs: &CompilerLayout,
) -> Entry {
    let subject = Some(Decl::Record(blueprint.id));
    let is_open = |it: &Doubt| it.subject == subject && matches!(it.cause, DoubtCause::PragmaPack { .. });
    let is_clangs = |&pack: &u64| {
        difference(blueprint, &Blueprint { gcc: None, ..blueprint.packed_to(pack) }.place(), theirs).is_none()
    };
    // GCC does not expand a macro there, so then it may have another number.
    let can_learn = doubts.iter().any(is_open) && blueprint.model.origin().fact("macro_in_pack").is_none();
    if let Some(pack) = PACK_VALUES.into_iter().filter(|_| can_learn).find(is_clangs) {
        layout = blueprint.packed_to(pack).place();
        doubts.retain(|doubt| !is_open(doubt));
    }
    Entry { layout: Some(layout), doubts, ..Entry::default() }
}

/// The first thing that the two layouts differ in.
fn difference(blueprint: &Blueprint, ours: &RecordLayout, theirs: &CompilerLayout) -> Option<String> {
    let differ = |what: &str, theirs: u64, ours: u64| {
        (theirs != ours).then(|| format!("{what} is {theirs}, and we computed {ours}"))
    };
    let mut fields = blueprint.fields.iter().zip(&ours.fields).zip(&theirs.field_bit_offsets);
    let offsets = |bases: &[BaseLayout]| bases.iter().map(|base| base.offset).collect::<Vec<_>>();
    let mut by_offset = offsets(&ours.bases);
    by_offset.order();
    let our_bases = (by_offset, offsets(&ours.virtual_bases));

    differ("its number of fields", theirs.field_bit_offsets.len() as u64, ours.fields.len() as u64)
        .or_else(|| differ("its size", theirs.size, ours.size))
        .or_else(|| differ("its alignment", theirs.align, ours.align))
        .or_else(|| {
            fields.find_map(|((plan, ours), &theirs)| {
                differ(&format!("the bit offset of `{}`", plan.field.name), theirs, ours.bit_offset)
            })
        })
        .or_else(|| {
            let theirs = theirs.base_offsets.as_ref().filter(|&theirs| *theirs != our_bases)?;
            Some(format!("its direct and virtual bases are at {theirs:?}, and we computed {our_bases:?}"))
        })
        .or_else(|| differ("its size as a base", theirs.base_size?, ours.base_size))
        .or_else(|| differ("its alignment as a base", theirs.base_align?, ours.base_align))
}

/// Puts clang's numbers in place of ours, unless they cannot be of this record or leave out its bases.
fn adopt(layout: &mut RecordLayout, theirs: &CompilerLayout) -> Option<()> {
    let (bases, virtual_bases) = theirs.base_offsets.clone().unwrap_or_default();
    let base_size = theirs.base_size.or((layout.base_size == layout.size).then_some(theirs.size))?;
    let base_align = theirs.base_align.unwrap_or(theirs.align);
    let counts = [theirs.field_bit_offsets.len(), bases.len(), virtual_bases.len()];
    let offsets =
        theirs.field_bit_offsets.iter().map(|bits| bits / 8).chain([&bases[..], &virtual_bases].concat());
    let is_sane = counts == [layout.fields.len(), layout.bases.len(), layout.virtual_bases.len()]
        && [theirs.align, base_align].iter().all(|align| align.is_power_of_two())
        && offsets
            .chain([theirs.size, theirs.align, base_size, base_align, theirs.data_size.unwrap_or(0)])
            .all(|bytes| bytes <= MAX_BYTES)
        && !layout
            .virtual_bases
            .iter()
            .zip(&virtual_bases)
            .any(|(base, &offset)| base.has_vtordisp && offset < 4);
    if !is_sane {
        return None;
    }
    (layout.size, layout.align, layout.base_size, layout.base_align) =
        (theirs.size, theirs.align, base_size, base_align);
    layout.data_size = theirs.data_size.unwrap_or(theirs.size);
    for (field, &bit_offset) in layout.fields.iter_mut().zip(&theirs.field_bit_offsets) {
        if field.bit_offset != bit_offset {
            (field.bit_offset, field.rule) = (bit_offset, Rule::Compiler);
        }
    }
    let mut by_offset: Vec<&mut BaseLayout> = layout.bases.iter_mut().collect();
    by_offset.order_by_key(|base| base.offset);
    for (base, offset) in
        by_offset.into_iter().zip(bases).chain(layout.virtual_bases.iter_mut().zip(virtual_bases))
    {
        if base.offset != offset {
            (base.offset, base.rule) = (offset, Rule::Compiler);
        }
    }
    Some(())
}
