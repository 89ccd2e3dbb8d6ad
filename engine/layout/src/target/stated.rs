//! What a compiler states about itself, and how that changes a target.

use cxxray_model::{Builtin, Origin};

use super::{Abi, LongDouble, Target};

/// The bits of precision by which `<float.h>` tells the formats apart.
const FORMATS: [(u64, LongDouble); 5] = [
    (24, LongDouble::Binary32),
    (53, LongDouble::Binary64),
    (64, LongDouble::X87),
    (106, LongDouble::DoubleDouble),
    (113, LongDouble::Binary128),
];
/// The size of the vector whose alignment the probe asks for.
const VECTOR_BYTES: u64 = 256;
/// The version of GCC whose rules are used when none is stated.
const USUAL_GCC: u64 = 12;

/// In how many ways a target differs from what a compiler has stated.
pub(super) fn misfits(target: &Target, origin: &Origin) -> usize {
    let numbers = |it: &Target| {
        let (room, order) = (it.long_double_room, it.is_big_endian.into());
        [order, it.pointer_bytes, it.int_bytes, it.long_bytes, it.max_scalar_align, room.size, room.align]
    };
    numbers(&target.of_clang(origin.fact("clang")))
        .iter()
        .zip(numbers(&target.as_stated(origin)))
        .filter(|(a, b)| *a != b)
        .count()
}

impl Target {
    /// This target under the compiler and the flags that made a dump.
    #[doc(hidden)]
    #[must_use]
    pub fn as_stated(&self, origin: &Origin) -> Self {
        let mut it = self.of_clang(origin.fact("clang"));
        let sizes = [
            ("pointer", &mut it.pointer_bytes),
            ("int", &mut it.int_bytes),
            ("long", &mut it.long_bytes),
            ("double", &mut it.double_bytes),
            ("char32", &mut it.char32_bytes),
            ("short_align", &mut it.short_align),
            ("scalar_align", &mut it.max_scalar_align),
            ("int128_align", &mut it.int128_align),
            ("long_double_align", &mut it.long_double_room.align),
            ("largest_align", &mut it.largest_align),
            ("record_align", &mut it.least_record_align),
        ];
        // A file may be damaged, and the rules count on these.
        let small = |name: &str| origin.fact(name).filter(|&bytes| bytes.is_power_of_two() && bytes <= 64);
        for (name, bytes) in sizes {
            *bytes = small(name).unwrap_or(*bytes);
        }
        if let Some(size) = origin.fact("long_double").filter(|size| (4..=16).contains(size)) {
            it.long_double_room.size = size;
        }
        let format = FORMATS.iter().find(|format| Some(format.0) == origin.fact("long_double_digits"));
        it.long_double = format.map_or(it.long_double, |format| format.1);
        if let Some(align) = origin.fact("vector_align").filter(|align| align.is_power_of_two()) {
            it.max_vector_align = if align < VECTOR_BYTES { align } else { it.max_vector_align.max(8192) };
        }
        it.max_atomic_bytes = origin.fact("atomic").map_or(it.max_atomic_bytes, |bytes| bytes.min(16));
        let switches = [
            ("big_endian", &mut it.is_big_endian),
            ("char_signed", &mut it.is_char_signed),
            ("ms_bit_fields", &mut it.has_ms_bit_fields),
        ];
        for (name, is_on) in switches {
            *is_on = origin.fact(name).map_or(*is_on, |value| value != 0);
        }
        it.has_short_enums = origin.fact("enum").map_or(it.has_short_enums, |bytes| bytes == 1);
        let is_signed = origin.fact("wchar_signed").map_or(it.is_signed(it.wchar_type), |it| it != 0);
        it.wchar_type = match small("wchar") {
            Some(bytes) if bytes == it.int_bytes => {
                [Builtin::UnsignedInt, Builtin::Int][usize::from(is_signed)]
            }
            Some(2) => Builtin::UnsignedShort,
            Some(4) => [Builtin::UnsignedLong, Builtin::Long][usize::from(is_signed)],
            _ => it.wchar_type,
        };
        it
    }

    /// The table has clang 19's numbers, and a few have changed.
    fn of_clang(&self, major: Option<u64>) -> Self {
        let mut it = self.clone();
        match (self.name, major) {
            ("avr", Some(21..)) => it.short_align = 1,
            ("msp430", Some(20..)) => it.is_char_signed = false,
            ("sparc-unknown-elf", Some(22..)) => {
                (it.long_double, it.long_double_room.size) = (LongDouble::Binary128, 16);
            }
            ("s390x-linux-gnu", Some(..=16)) => (it.int128_align, it.max_atomic_bytes) = (16, 8),
            ("powerpc64-linux-gnu" | "powerpc64le-linux-gnu", Some(..=14)) => it.max_atomic_bytes = 8,
            _ => {}
        }
        it
    }

    /// Whether people build for it with GCC.
    pub fn has_gcc(&self) -> bool {
        self.abi == Abi::Itanium && !["apple", "android", "wasm"].iter().any(|it| self.name.contains(it))
    }

    pub(crate) fn is_bare_arm(&self) -> bool {
        self.name.contains("-none-eabi")
    }

    /// This target with GCC's rules, and with its defaults where it has not stated them itself.
    pub(crate) fn under_gcc(mut self, origin: &Origin) -> Self {
        self.gcc = Some(origin.fact("gcc").unwrap_or(USUAL_GCC));
        if origin.fact("gcc").is_none() {
            self.has_short_enums |= self.is_bare_arm() && origin.fact("enum_flag").is_none();
            self.short_align = self.short_align.min(self.max_scalar_align);
            self.char32_bytes = 4;
        }
        self
    }

    /// Whether two targets lay every type out alike.
    #[doc(hidden)]
    pub fn has_rules_of(&self, other: &Self) -> bool {
        let Self { name, family, condition, marks, is_char_signed, .. } = *other;
        Self { name, family, condition, marks, is_char_signed, ..self.clone() } == *other
    }
}
