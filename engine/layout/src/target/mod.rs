//! Targets, as data: the sizes of built-in types and the choices that an ABI leaves open.

mod infer;
mod marks;
mod meaning;
mod spelling;
mod stated;
mod table;

use cxxray_model::{Builtin, EnumId, Model, Type};
pub use infer::{Confidence, Inference};
pub use spelling::UnsupportedTarget;

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeAlign {
    /// `sizeof`.
    pub size: u64,
    /// The alignment that it has as a member.
    pub align: u64,
}

impl SizeAlign {
    pub(crate) const fn natural(size: u64) -> Self {
        Self { size, align: size }
    }
}

/// The two families of layout rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    /// The Itanium C++ ABI, over System V's rules for C.
    Itanium,
    /// Microsoft's.
    Microsoft,
}

/// How `long double` is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LongDouble {
    /// As a `double`.
    Binary64,
    /// In the 80 bits of the x87, then padding.
    X87,
    /// As an IEEE 754 quadruple.
    Binary128,
    /// As a `float`.
    Binary32,
    /// As the sum of two `double`s, the larger first.
    DoubleDouble,
}

/// A processor with an operating system.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// Its triple, as cxxray spells it.
    pub name: &'static str,
    /// The name that its programs know it by, and that its images bear. Close kin share one.
    #[doc(hidden)]
    pub family: &'static str,
    /// In the first of a family, a condition for `#if` that holds on that family alone.
    #[doc(hidden)]
    pub condition: &'static str,
    marks: marks::Marks,
    /// Whether a number starts with its highest byte, and a bit-field with the highest free bit.
    pub is_big_endian: bool,
    /// Its layout rules.
    pub abi: Abi,
    /// The size of a pointer.
    pub pointer_bytes: u64,
    /// How `long double` is stored.
    pub long_double: LongDouble,
    pub(crate) long_double_room: SizeAlign,
    pub(crate) int_bytes: u64,
    pub(crate) long_bytes: u64,
    pub(crate) double_bytes: u64,
    pub(crate) char32_bytes: u64,
    pub(crate) short_align: u64,
    /// The alignment of `long long`, which no smaller number or pointer exceeds.
    pub(crate) max_scalar_align: u64,
    pub(crate) int128_align: u64,
    pub(crate) is_char_signed: bool,
    pub(crate) wchar_type: Builtin,
    #[doc(hidden)]
    pub size_type: Builtin,
    /// What a bare `aligned` attribute asks for.
    pub(crate) largest_align: u64,
    pub(crate) least_record_align: u64,
    pub(crate) max_vector_align: u64,
    /// The largest `_Atomic` type that is padded to a power of two.
    pub(crate) max_atomic_bytes: u64,
    /// Whether a bit-field without a name raises the alignment of its record.
    pub(crate) aligns_unnamed_bit_fields: bool,
    /// Whether newer clangs align a bit-field that is wider than its type like `__int128`.
    pub(crate) may_pad_bit_fields_to_128: bool,
    /// Whether every record is laid out as if it had `ms_struct`.
    pub(crate) has_ms_bit_fields: bool,
    /// Whether tail padding is kept by C++11's PODs, and not by C++03's.
    pub(crate) has_cxx11_pods: bool,
    /// Whether a packed record packs members that are not PODs, as all did before clang 16.
    pub(crate) packs_every_member: bool,
    pub(crate) has_short_enums: bool,
    /// The version of GCC, if its rules apply and not clang's.
    pub(crate) gcc: Option<u64>,
}

impl Target {
    /// The supported targets.
    pub fn all() -> &'static [Self] {
        &table::ALL
    }

    /// The size and alignment of a built-in type.
    pub fn builtin(&self, builtin: Builtin) -> SizeAlign {
        use Builtin as B;
        let size = match builtin {
            B::Void | B::Bool | B::Char | B::SignedChar | B::UnsignedChar | B::Char8 => 1,
            B::Short | B::UnsignedShort => return SizeAlign { size: 2, align: self.short_align },
            B::Char16 | B::Half | B::Float16 | B::BFloat16 => 2,
            B::Int | B::UnsignedInt => self.int_bytes,
            B::Char32 => self.char32_bytes,
            B::Float => 4,
            B::Long | B::UnsignedLong => self.long_bytes,
            B::NullPtr => self.pointer_bytes,
            B::LongLong | B::UnsignedLongLong => 8,
            B::Double => self.double_bytes,
            B::Int128 | B::UnsignedInt128 => return SizeAlign { size: 16, align: self.int128_align },
            B::Float128 => return SizeAlign::natural(16),
            B::LongDouble => return self.long_double_room,
            B::WChar => return self.builtin(self.wchar_type),
            B::BitInt { bits, .. } => {
                let bytes = u64::from(bits).div_ceil(8);
                let align = bytes.next_power_of_two().min(self.max_scalar_align);
                return SizeAlign { size: bytes.next_multiple_of(align), align };
            }
        };
        SizeAlign { size, align: size.min(self.max_scalar_align) }
    }

    pub(crate) fn pointer(&self) -> SizeAlign {
        self.builtin(Builtin::NullPtr)
    }

    /// Whether a built-in type has negative values.
    pub fn is_signed(&self, builtin: Builtin) -> bool {
        use Builtin as B;
        match builtin {
            B::Char => self.is_char_signed,
            B::WChar => self.is_signed(self.wchar_type),
            B::BitInt { is_signed, .. } => is_signed,
            B::SignedChar | B::Short | B::Int | B::Long | B::LongLong | B::Int128 => true,
            _ => builtin.is_floating(),
        }
    }

    /// The integer type that stores an enum, or `None` if the dump does not tell.
    pub fn enum_type(&self, model: &Model, id: EnumId) -> Option<Builtin> {
        use Builtin as B;
        let declared = &model[id];
        if declared.header.attributes.has_mode {
            return None;
        }
        match declared.fixed_type.map(|ty| model.shape(ty)) {
            Some(&Type::Builtin(builtin)) => return Some(builtin),
            Some(_) => return None,
            None if self.abi == Abi::Microsoft => return Some(B::Int),
            None => {}
        }
        let values = || declared.enumerators.iter().map(|enumerator| enumerator.value);
        let choices = if values().any(i128::is_negative) {
            [B::SignedChar, B::Short, B::Int, B::Long, B::LongLong]
        } else {
            [B::UnsignedChar, B::UnsignedShort, B::UnsignedInt, B::UnsignedLong, B::UnsignedLongLong]
        };
        let is_short = self.has_short_enums || declared.header.attributes.is_packed;
        let holds_all = |&choice: &Builtin| values().all(|value| self.wrap(value, choice) == value);
        choices[if is_short { 0 } else { 2 }..].iter().copied().find(holds_all).or(Some(choices[4]))
    }

    /// `value` after conversion to an integer type.
    #[doc(hidden)]
    pub fn wrap(&self, value: i128, builtin: Builtin) -> i128 {
        let bits = match builtin {
            Builtin::Bool => return (value != 0).into(),
            Builtin::BitInt { bits, .. } => u64::from(bits),
            _ => self.builtin(builtin).size * 8,
        };
        let unused = 128 - bits.clamp(1, 128);
        if self.is_signed(builtin) {
            value << unused >> unused
        } else {
            (value.cast_unsigned() << unused >> unused).cast_signed()
        }
    }

    #[doc(hidden)]
    pub fn ptrdiff_type(&self) -> Builtin {
        match self.size_type {
            Builtin::UnsignedInt => Builtin::Int,
            Builtin::UnsignedLong => Builtin::Long,
            _ => Builtin::LongLong,
        }
    }
}
