//! Microsoft's layout rules, as clang applies them.
//!
//! Bases and fields are placed first. The pointers to the tables of virtual bases and virtual
//! functions are then pushed in, and virtual bases follow.

mod fields;
mod member_pointers;
mod vtordisp;

pub(super) use member_pointers::member_pointer;

use cxxray_model::Order;

use super::blueprint::{BasePlan, Blueprint};
use super::empties::Empties;
use super::measure::Measurer;
use super::record::{MicrosoftFacts, Rule};
use super::{BaseLayout, DoubtCause, RecordLayout};

const VTORDISP_BYTES: u64 = 4;

pub(super) fn place(blueprint: &Blueprint) -> RecordLayout {
    let pointer_bytes = blueprint.target.pointer_bytes;
    let pragma_pack = blueprint.pragma_pack.filter(|&pack| pack <= pointer_bytes);
    let mut placer = Placer {
        blueprint,
        empties: Empties::new(blueprint),
        max_align: blueprint
            .attributes
            .is_packed
            .then_some(1)
            .or(pragma_pack)
            .or(blueprint.layouts.settings.pack_struct),
        layout: RecordLayout { align: 1, ..RecordLayout::default() },
        // Without a required alignment, 32-bit targets do not round the size up after the virtual bases.
        facts: MicrosoftFacts { required_align: (pointer_bytes == 8).into(), ..MicrosoftFacts::default() },
        open_unit: None,
    };
    let vbase_site = placer.place_non_virtual_bases();
    placer.place_fields();
    placer.insert_pointers(vbase_site);
    placer.layout.size = placer.layout.size.next_multiple_of(placer.capped(placer.layout.align));
    placer.layout.base_size = placer.layout.size;
    placer.require_align(blueprint.requested_align);
    placer.place_virtual_bases();
    placer.finish()
}

/// Notes what a layout rests on that the dump does not show.
pub(super) fn add_doubts(blueprint: &Blueprint, layout: &RecordLayout, measurer: &mut Measurer) {
    if layout.virtual_bases.iter().all(|base| !blueprint.model.traits(base.record).is_polymorphic) {
        return;
    }
    if blueprint.attributes.has_pragma_vtordisp {
        measurer
            .doubt(DoubtCause::Unsaid("the mode in #pragma vtordisp, which the dump omits; 1 is assumed"));
    }
    if !blueprint.model.are_overrides_certain(blueprint.id) {
        measurer.doubt(DoubtCause::Unsaid(
            "which functions it overrides, and a parameter's type could not be resolved; equal spellings are assumed to match",
        ));
    }
}

struct Placer<'a> {
    blueprint: &'a Blueprint<'a>,
    empties: Empties<'a>,
    /// What packing caps alignments at, unless an attribute requires more.
    max_align: Option<u64>,
    layout: RecordLayout,
    facts: MicrosoftFacts,
    /// The size in bytes and the free bits of the last member, if it is a bit-field.
    open_unit: Option<(u64, u64)>,
}

impl<'a> Placer<'a> {
    fn capped(&self, align: u64) -> u64 {
        self.max_align.map_or(align, |max| align.min(max))
    }

    fn align_record(&mut self, align: u64) {
        self.layout.align = self.layout.align.max(align);
    }

    fn require_align(&mut self, align: u64) {
        self.facts.required_align = self.facts.required_align.max(align);
    }

    /// Places bases with a vtable pointer first. Returns where a pointer to the virtual bases would go.
    fn place_non_virtual_bases(&mut self) -> u64 {
        let blueprint = self.blueprint;
        let declared: Vec<BasePlan> =
            blueprint.bases.iter().filter(|base| !base.is_virtual).copied().collect();
        let mut order: Vec<usize> = (0..declared.len()).collect();
        order.order_by_key(|&index| !declared[index].layout.is_dynamic);

        let mut placed: Vec<(usize, BaseLayout)> = Vec::new();
        let mut previous = None;
        for index in order {
            let base = declared[index];
            if previous.is_none() {
                self.facts.leads_with_zero_size = base.layout.microsoft.leads_with_zero_size;
                self.layout.is_dynamic = base.layout.is_dynamic;
            }
            let is_primary = previous.is_none() && base.layout.is_dynamic;
            self.layout.size += u64::from(self.would_touch(previous.replace(base), base));
            placed.push((index, BaseLayout { is_primary, ..self.place_base(base) }));
            self.layout.data_size = self.layout.size;
        }
        placed.order_by_key(|&(index, _)| index);
        self.layout.bases = placed.into_iter().map(|(_, base)| base).collect();

        let bases = || declared.iter().zip(&self.layout.bases);
        self.facts.vbase_pointer =
            bases().find_map(|(base, at)| Some(at.offset + base.layout.microsoft.vbase_pointer?));
        bases().next_back().map_or(0, |(base, at)| at.offset + base.layout.base_size)
    }

    /// Whether objects of no size would meet where one base ends and the next begins.
    fn would_touch(&self, previous: Option<BasePlan>, next: BasePlan) -> bool {
        previous.is_some_and(|previous| previous.layout.microsoft.ends_with_zero_size)
            && next.layout.microsoft.leads_with_zero_size
            && !self.blueprint.attributes.has_empty_bases
    }

    fn place_base(&mut self, base: BasePlan) -> BaseLayout {
        let RecordLayout { align: natural, base_size, microsoft, .. } = *base.layout;
        self.facts.ends_with_zero_size = microsoft.ends_with_zero_size;
        self.align_record(self.capped(natural));
        self.require_align(microsoft.required_align);
        let is_empty = self.blueprint.model.traits(base.id).is_empty && base_size == 0;
        if self.blueprint.attributes.has_empty_bases && is_empty && !base.is_virtual {
            return BaseLayout::new(base.id, 0, Rule::Overlaps);
        }
        let align = self.capped(natural).max(microsoft.required_align);
        let offset = self.layout.size.next_multiple_of(align);
        self.layout.size = offset + base_size;
        BaseLayout::new(
            base.id,
            offset,
            if align < natural { Rule::Packed(align) } else { Rule::Aligned(align) },
        )
    }

    fn insert_pointers(&mut self, vbase_site: u64) {
        let blueprint = self.blueprint;
        let bytes = blueprint.target.pointer_bytes;
        let align = self.capped(bytes);
        let has_own_vbase_pointer =
            self.facts.vbase_pointer.is_none() && blueprint.bases.iter().any(|base| base.is_virtual);
        if has_own_vbase_pointer {
            let offset = vbase_site.next_multiple_of(align);
            self.shift(vbase_site, offset + bytes - vbase_site);
            self.facts.vbase_pointer = Some(offset);
        }
        if !self.layout.is_dynamic && self.needs_own_vtable() {
            let distance = self.shift(0, bytes);
            self.facts.vbase_pointer = self.facts.vbase_pointer.map(|offset| offset + distance);
            (self.layout.is_dynamic, self.layout.has_own_vtable_pointer) = (true, true);
        }
        self.layout.own_vbase_pointer = self.facts.vbase_pointer.filter(|_| has_own_vbase_pointer);
        if has_own_vbase_pointer || self.layout.has_own_vtable_pointer {
            self.align_record(align);
        }
    }

    /// A class with no table to extend needs one for the virtual functions that it introduces.
    fn needs_own_vtable(&self) -> bool {
        let Blueprint { model, id, traits, .. } = *self.blueprint;
        let has_polymorphic_base =
            self.blueprint.bases.iter().any(|base| model.traits(base.id).is_polymorphic);
        traits.is_polymorphic
            && (!has_polymorphic_base
                || model.virtual_functions(id).iter().any(|function| function.introduced_by == id))
    }

    /// Moves all from `start` on by at least `bytes`, keeping every alignment. Returns the distance.
    fn shift(&mut self, start: u64, bytes: u64) -> u64 {
        let distance = bytes.next_multiple_of(self.layout.align.max(self.facts.required_align));
        self.layout.size += distance;
        self.layout.fields.iter_mut().for_each(|field| field.bit_offset += distance * 8);
        self.layout
            .bases
            .iter_mut()
            .filter(|base| base.offset >= start)
            .for_each(|base| base.offset += distance);
        distance
    }

    fn place_virtual_bases(&mut self) {
        let bases = self.blueprint.virtual_bases();
        bases.iter().for_each(|base| self.require_align(base.layout.microsoft.required_align));
        let vtordisp_align = self.capped(VTORDISP_BYTES).max(self.facts.required_align);
        let with_vtordisp = vtordisp::bases_with_vtordisp(self.blueprint, &bases);
        let mut previous = None;
        for base in bases {
            let has_vtordisp = with_vtordisp.contains(&base.id);
            if self.would_touch(previous.replace(base), base) || has_vtordisp {
                self.layout.size = self.layout.size.next_multiple_of(vtordisp_align) + VTORDISP_BYTES;
                self.align_record(vtordisp_align);
            }
            let placed = BaseLayout { has_vtordisp, ..self.place_base(base) };
            self.layout.virtual_bases.push(placed);
        }
    }

    fn finish(mut self) -> RecordLayout {
        let required = self.facts.required_align;
        self.layout.data_size = self.layout.size;
        if required > 0 {
            self.align_record(required);
            self.layout.size =
                self.layout.size.next_multiple_of(self.capped(self.layout.align).max(required));
        }
        if self.layout.size == 0 {
            if !(self.blueprint.attributes.has_empty_bases && self.blueprint.traits.is_empty) {
                (self.facts.leads_with_zero_size, self.facts.ends_with_zero_size) = (true, true);
            }
            let least = if self.blueprint.is_cxx { 1 } else { 4 };
            self.layout.size = if required >= least { self.layout.align } else { least };
        }
        RecordLayout { base_align: self.layout.align, microsoft: self.facts, ..self.layout }
    }
}
