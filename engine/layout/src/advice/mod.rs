//! What to do about a layout: where bytes are wasted, a better member order, cache lines, and who uses a type.

mod class_text;
mod patch;
mod precedence;
mod reorder;
mod uses;

use cxxray_model::{Decl, Model, Order, RecordId};
pub use patch::{Edit, NoPatch, header_of, rewrite, unified_diff};
pub use reorder::{Reordering, reorder};
pub use uses::{Use, UseKind, used_by, uses_in, uses_where};

use crate::{Layouts, Member};

/// The size of a cache line on most processors.
pub const CACHE_LINE_BYTES: u64 = 64;

/// How much of a record holds nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waste {
    /// The record.
    pub record: RecordId,
    /// Its size in bytes.
    pub size: u64,
    /// The bits in its holes and those of its bases.
    pub padding_bits: u64,
    /// The bytes that [`reorder`] saves.
    pub saved: u64,
}

/// Which records [`ranking`] lists. The default is all of the user's that waste a byte.
#[derive(Clone, Debug, Default)]
pub struct WasteFilter {
    /// List the system's records too.
    pub includes_system: bool,
    /// Only records whose name or path contains this, in any case.
    pub text: String,
    /// Only records with at least so many bytes of padding.
    pub min_bytes: u64,
    /// Only records that another order makes smaller.
    pub only_fixable: bool,
}

/// Records by their padding, the most first. A better order is sought for each only as it is taken.
pub fn ranking(model: &Model, layouts: &Layouts, filter: &WasteFilter) -> impl Iterator<Item = Waste> {
    padded(model, layouts, filter).into_iter().filter_map(|waste| waste.with_saving(model, layouts, filter))
}

/// The same before any better order is sought.
pub fn padded(model: &Model, layouts: &Layouts, filter: &WasteFilter) -> Vec<Waste> {
    let text = filter.text.to_lowercase();
    let waste = |id: RecordId| {
        let header = &model[id].header;
        let path = &model[header.location?.file].path;
        let is_listed = (filter.includes_system || model.is_mine(Decl::Record(id)))
            && (text.is_empty()
                || [&header.qualified_name, path].iter().any(|it| it.to_lowercase().contains(&text)));
        let size = layouts.record(id).filter(|_| is_listed)?.size;
        let padding_bits =
            Some(layouts.padding_bits(model, id)).filter(|bits| bits / 8 >= filter.min_bytes.max(1))?;
        Some(Waste { record: id, size, padding_bits, saved: 0 })
    };
    let mut ranking: Vec<Waste> = model.records.ids().filter_map(waste).collect();
    ranking.order_by_cached_key(|waste| {
        (std::cmp::Reverse(waste.padding_bits), &model[waste.record].header.qualified_name)
    });
    ranking
}

impl Waste {
    /// Seeks a better order. It gives nothing if there is none and the filter asks for one.
    pub fn with_saving(self, model: &Model, layouts: &Layouts, filter: &WasteFilter) -> Option<Self> {
        let saved = reorder(model, layouts, self.record).map_or(0, |better| self.size - better.size);
        (saved > 0 || !filter.only_fixable).then_some(Self { saved, ..self })
    }
}

/// The members that lie in more than one cache line, when the object starts at the start of one.
pub fn straddlers(model: &Model, layouts: &Layouts, id: RecordId, line_bytes: u64) -> Vec<Member> {
    let line = |bit: u64| bit / 8 / line_bytes.max(1);
    let mut members = layouts.members(model, id);
    members.retain(|Member { part, is_group, .. }| {
        !is_group && part.bit_size > 0 && line(part.bit_offset) != line(part.bit_offset + part.bit_size - 1)
    });
    members
}
