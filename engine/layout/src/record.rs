//! The layout of one record.

use cxxray_model::RecordId;

/// Where the bases and fields of a record lie. Sizes and offsets are in bytes unless named otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordLayout {
    /// `sizeof`.
    pub size: u64,
    /// `alignof`.
    pub align: u64,
    /// What it takes as a base: without virtual bases, and without tail padding that may be reused.
    pub base_size: u64,
    /// Whether it starts with a vtable pointer that no base provides.
    pub has_own_vtable_pointer: bool,
    /// Where its own pointer to the table of virtual bases lies, under Microsoft's rules.
    pub own_vbase_pointer: Option<u64>,
    /// Its direct non-virtual bases, in declaration order.
    pub bases: Vec<BaseLayout>,
    /// All its virtual bases, direct or not.
    pub virtual_bases: Vec<BaseLayout>,
    /// One entry for each field.
    pub fields: Vec<FieldLayout>,

    pub(crate) base_align: u64,
    /// Its size without tail padding that may be reused.
    pub(crate) data_size: u64,
    /// Whether it has a vtable pointer at its start, its own or a base's.
    pub(crate) is_dynamic: bool,
    /// Whether it keeps its tail padding to itself.
    pub(crate) is_pod: bool,
    /// Whether it has nothing but a vtable pointer, apart from virtual bases.
    pub(crate) is_nearly_empty: bool,
    /// Whether it or a base has a data member. An unnamed bit-field is none.
    pub(crate) has_members: bool,
    /// Where its last part ends.
    pub(crate) unpadded_size: u64,
    /// Whether `packed` holds for all of it.
    pub(crate) is_packed: bool,
    /// The size of the largest empty class in it, itself apart.
    pub(crate) largest_empty: u64,
    pub(crate) subobject_count: u64,
    pub(crate) microsoft: MicrosoftFacts,
}

/// What Microsoft's rules need to know of a record when they lay out others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MicrosoftFacts {
    /// The alignment that attributes ask for, which packing does not lower.
    pub(crate) required_align: u64,
    pub(crate) vbase_pointer: Option<u64>,
    pub(crate) leads_with_zero_size: bool,
    pub(crate) ends_with_zero_size: bool,
}

/// Where a base lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BaseLayout {
    /// The base.
    pub record: RecordId,
    /// Its offset in the complete object.
    pub offset: u64,
    /// Whether the derived class shares its vtable pointer.
    pub is_primary: bool,
    /// Whether a four-byte vtordisp field comes right before it.
    pub has_vtordisp: bool,
    pub(crate) rule: Rule,
}

/// Where a field lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldLayout {
    /// Its offset in bits.
    pub bit_offset: u64,
    /// How many bits are its alone. That is 0 for an empty `[[no_unique_address]]` member.
    pub bit_size: u64,
    pub(crate) rule: Rule,
}

/// The rule that decided an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The next free offset that is a multiple of so many bytes.
    Aligned(u64),
    /// As `Aligned`, where an attribute raised the alignment.
    Requested(u64),
    /// As `Aligned`, where packing lowered the alignment.
    Packed(u64),
    InUnion,
    /// An empty class, which may overlap anything.
    Overlaps,
    /// Moved on, because two objects of one type cannot share an address.
    AvoidsTwin,
    /// A virtual base that lies inside the base that it is primary for.
    InsideBase,
    /// A bit-field that takes the next free bit.
    NextBit,
    /// A bit-field that starts a storage unit of so many bytes.
    NewUnit(u64),
    /// A bit-field of width zero.
    EndsUnit,
    /// Taken from clang's own layout.
    Compiler,
}

impl BaseLayout {
    pub(crate) fn new(record: RecordId, offset: u64, rule: Rule) -> Self {
        Self { record, offset, is_primary: false, has_vtordisp: false, rule }
    }
}

impl RecordLayout {
    pub(crate) fn primary_virtual_base(&self) -> Option<RecordId> {
        self.virtual_bases.iter().find(|base| base.is_primary).map(|base| base.record)
    }

    /// Whether a reader would see no difference between two layouts.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let bases = |it: &Self| Vec::from_iter(it.bases.iter().chain(&it.virtual_bases).map(|it| it.offset));
        let place = |it: &FieldLayout| (it.bit_offset, it.bit_size);
        (self.size, self.align, bases(self)) == (other.size, other.align, bases(other))
            && self.fields.iter().map(place).eq(other.fields.iter().map(place))
    }

    /// Whether two layouts have the same size and offsets, whatever the rules behind them.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let numbers = |layout: &Self| {
            let bases = layout.bases.iter().chain(&layout.virtual_bases).map(|base| base.offset);
            let sizes = [layout.size, layout.align, layout.base_size, layout.base_align, layout.data_size];
            sizes
                .into_iter()
                .chain(bases)
                .chain(layout.fields.iter().map(|field| field.bit_offset))
                .collect::<Vec<_>>()
        };
        numbers(self) == numbers(other) && self.microsoft == other.microsoft
    }
}
