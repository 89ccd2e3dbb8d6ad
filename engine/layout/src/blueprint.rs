//! All that the rules need to know of a record, gathered before anything is placed.

use cxxray_model::{Attributes, Decl, Field, Model, RecordId, RecordKind, Traits, Type, TypeId};

use crate::measure::{MAX_BYTES, Measure, Measurer};
use crate::record::Rule;
use crate::{Abi, DoubtCause, Layouts, RecordLayout, Target, gcc, itanium, microsoft};

/// The numbers that `#pragma pack` takes.
pub(crate) const PACK_VALUES: [u64; 5] = [1, 2, 4, 8, 16];
const MAX_SUBOBJECTS: u64 = 1_000_000;

#[derive(Clone)]
pub(crate) struct Blueprint<'a> {
    pub model: &'a Model,
    pub layouts: &'a Layouts,
    pub(crate) target: &'a Target,
    pub(crate) id: RecordId,
    pub(crate) attributes: &'a Attributes,
    pub(crate) traits: Traits,
    pub(crate) is_union: bool,
    pub(crate) is_cxx: bool,
    /// What its attributes ask for, or 0.
    pub(crate) requested_align: u64,
    /// The number in `#pragma pack`.
    pub(crate) pragma_pack: Option<u64>,
    pub(crate) is_pack_guessed: bool,
    /// Whether `packed` on the record reaches members that are not PODs.
    pub(crate) packs_every_member: bool,
    /// The version of GCC, if its rules apply and not clang's.
    pub(crate) gcc: Option<u64>,
    pub(crate) bases: Vec<BasePlan<'a>>,
    pub(crate) fields: Vec<FieldPlan<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct BasePlan<'a> {
    pub(crate) id: RecordId,
    pub(crate) is_virtual: bool,
    pub(crate) layout: &'a RecordLayout,
}

#[derive(Clone, Copy)]
pub(crate) struct FieldPlan<'a> {
    pub(crate) field: &'a Field,
    pub(crate) measure: Measure,
    /// What its attributes ask for, or 0.
    pub(crate) requested_align: u64,
    /// The record that it holds, alone or in an array.
    pub(crate) held: Option<(RecordId, &'a RecordLayout)>,
    /// Whether it is a `[[no_unique_address]]` member of class type.
    pub(crate) may_overlap: bool,
}

impl FieldPlan<'_> {
    /// The rule of a field that takes the next offset that is a multiple of `align`.
    pub(crate) fn rule(&self, align: u64) -> Rule {
        match align.cmp(&self.measure.room.align) {
            std::cmp::Ordering::Less => Rule::Packed(align),
            std::cmp::Ordering::Greater if align == self.requested_align => Rule::Requested(align),
            _ => Rule::Aligned(align),
        }
    }
}

impl<'a> Blueprint<'a> {
    pub(crate) fn draw(measurer: &mut Measurer<'a>, id: RecordId) -> Option<Self> {
        let (model, layouts) = (measurer.model, measurer.layouts);
        let record = &model[id];
        measurer.subject = Some(Decl::Record(id));
        let Some(definition) = &record.definition else { return measurer.give_up(DoubtCause::Undefined(id)) };
        if definition.traits.is_invalid {
            return measurer.give_up(DoubtCause::Invalid);
        }
        let bases = definition.bases.iter().map(|base| plan_base(measurer, base.ty, base.is_virtual));
        let bases = bases.collect::<Option<_>>()?;
        let fields =
            definition.fields.iter().map(|field| plan_field(measurer, field)).collect::<Option<_>>()?;
        measurer.member = None;

        let attributes = &record.header.attributes;
        // A typed value yields to the header's, and to clang's own layout.
        let is_open = attributes.has_pragma_pack
            && (!model.compiler_layouts.contains_key(&id)
                || layouts.is_what_if
                || layouts.target.gcc.is_some());
        let typed = || layouts.settings.typed_pack(model, id).filter(|_| is_open);
        let known_pack = attributes.pragma_pack.or_else(|| Some(measurer.rest_on(typed()?)));
        // People pack to 1. Microsoft's own headers pack to 8.
        let likely_pack =
            if layouts.target.has_ms_bit_fields && !model.is_mine(Decl::Record(id)) { 8 } else { 1 };
        let blueprint = Self {
            model,
            layouts,
            target: &layouts.target,
            id,
            attributes,
            traits: definition.traits,
            is_union: record.kind == RecordKind::Union,
            is_cxx: !definition.traits.is_c,
            requested_align: measurer.requested_align(attributes)?,
            pragma_pack: attributes.has_pragma_pack.then(|| known_pack.unwrap_or(likely_pack)),
            is_pack_guessed: known_pack.is_none(),
            packs_every_member: layouts.target.packs_every_member
                || model.origin().is_before_clang_16 == Some(true),
            gcc: layouts.target.gcc,
            bases,
            fields,
        };
        if blueprint.is_within_limits() { Some(blueprint) } else { measurer.give_up(DoubtCause::TooLarge) }
    }

    fn is_within_limits(&self) -> bool {
        let of_bases = self.bases.iter().map(|base| [base.layout.size, base.layout.align, 0]);
        let of_fields = self.fields.iter().map(|plan| {
            let bits = plan.field.bit_width.unwrap_or(0);
            [plan.measure.room.size.max(bits), plan.measure.room.align, plan.requested_align]
        });
        of_bases.chain(of_fields).flatten().fold(self.requested_align, u64::saturating_add) <= MAX_BYTES
            && self.subobject_count() <= MAX_SUBOBJECTS
    }

    /// An upper bound on the subobjects that placing this record as a base may visit.
    fn subobject_count(&self) -> u64 {
        let overlapping =
            self.fields.iter().filter(|plan| plan.may_overlap).filter_map(|plan| Some(plan.held?.1));
        let parts = self.bases.iter().map(|base| base.layout).chain(overlapping);
        parts.map(|layout| layout.subobject_count).fold(1, u64::saturating_add)
    }

    /// Places everything. Where a fact is missing, the layout is doubted unless every value of it gives the same.
    pub(crate) fn settle(&self, measurer: &mut Measurer) -> RecordLayout {
        let layout = self.place();
        let differs = |other: Self| !other.place().is_like(&layout);
        if let Some(guess) = self.pragma_pack
            && self.is_pack_guessed
            && PACK_VALUES.into_iter().any(|pack| differs(self.packed_to(pack)))
        {
            measurer.doubt(DoubtCause::PragmaPack { guess });
        }
        if self.gcc.is_some() {
            gcc::add_doubts(self, &layout, measurer);
            return layout;
        }
        if self.attributes.is_packed
            && self.model.origin().is_before_clang_16.is_none()
            && differs(Self { packs_every_member: true, ..self.clone() })
        {
            measurer.doubt(DoubtCause::Unsaid(
                "whether `packed` reaches members that are not PODs, which it does before clang 16; it is assumed not to",
            ));
        }
        let is_very_oversized = |plan: &FieldPlan| {
            plan.field.bit_width.is_some_and(|width| width >= 128 && width > plan.measure.room.size * 8)
        };
        if self.target.may_pad_bit_fields_to_128 && self.fields.iter().any(is_very_oversized) {
            measurer.doubt(DoubtCause::Unsaid(
                "the alignment of a bit-field that is padded to 128 bits or more, which varies with clang's version; 8 is assumed",
            ));
        }
        if self.target.abi == Abi::Microsoft {
            microsoft::add_doubts(self, &layout, measurer);
        }
        layout
    }

    pub(crate) fn packed_to(&self, pack: u64) -> Self {
        Self { pragma_pack: Some(pack), ..self.clone() }
    }

    pub(crate) fn place(&self) -> RecordLayout {
        let layout = match self.target.abi {
            Abi::Itanium => itanium::place(self),
            Abi::Microsoft => microsoft::place(self),
        };
        RecordLayout {
            largest_empty: self.largest_empty(),
            subobject_count: self.subobject_count(),
            ..layout
        }
    }

    pub(crate) fn largest_empty(&self) -> u64 {
        let parts = self
            .bases
            .iter()
            .map(|base| (base.id, base.layout))
            .chain(self.fields.iter().filter_map(|plan| plan.held));
        parts
            .map(
                |(id, layout)| {
                    if self.model.traits(id).is_empty { layout.size } else { layout.largest_empty }
                },
            )
            .max()
            .unwrap_or(0)
    }

    /// The direct bases of this record or of one of its bases.
    pub(crate) fn bases_of(&self, id: RecordId) -> impl DoubleEndedIterator<Item = BasePlan<'a>> + use<'a> {
        let (model, layouts) = (self.model, self.layouts);
        model[id].definition.iter().flat_map(|definition| &definition.bases).filter_map(move |base| {
            let id = model.as_record(base.ty)?;
            Some(BasePlan { id, is_virtual: base.is_virtual, layout: layouts.record(id)? })
        })
    }

    /// All virtual bases, each after its own virtual bases. That is the order of their construction.
    pub(crate) fn virtual_bases(&self) -> Vec<BasePlan<'a>> {
        let mut found: Vec<BasePlan> = Vec::new();
        for base in &self.bases {
            let inherited = base.layout.virtual_bases.iter().map(|inherited| inherited.record);
            for id in inherited.chain(base.is_virtual.then_some(base.id)) {
                if let Some(layout) =
                    self.layouts.record(id).filter(|_| found.iter().all(|known| known.id != id))
                {
                    found.push(BasePlan { id, is_virtual: true, layout });
                }
            }
        }
        found
    }
}

fn plan_base<'a>(measurer: &mut Measurer<'a>, ty: TypeId, is_virtual: bool) -> Option<BasePlan<'a>> {
    match *measurer.model.shape(ty) {
        Type::Record(id) => Some(BasePlan { id, is_virtual, layout: measurer.held(id)? }),
        _ => measurer.give_up(DoubtCause::Unresolved(measurer.model.unqualified(ty))),
    }
}

fn plan_field<'a>(measurer: &mut Measurer<'a>, field: &'a Field) -> Option<FieldPlan<'a>> {
    let (model, layouts) = (measurer.model, measurer.layouts);
    measurer.member = Some(field.name.as_str()).filter(|name| !name.is_empty());
    let held =
        model.held_record(field.ty).or_else(|| measurer.stand_in(model.types.innermost_element(field.ty)));
    Some(FieldPlan {
        field,
        measure: measurer.measure(field.ty)?,
        requested_align: measurer.requested_align(&field.attributes)?,
        held: held.and_then(|id| Some((id, layouts.record(id)?))),
        may_overlap: field.attributes.has_no_unique_address
            && held.is_some()
            && !matches!(model.shape(field.ty), Type::Array(..)),
    })
}
