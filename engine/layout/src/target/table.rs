//! The supported targets. The tests compare each with clang.

use cxxray_model::Builtin;

use super::{Abi, LongDouble, SizeAlign, Target};

pub(super) const X86_64_LINUX: Target = Target {
    name: "x86_64-linux-gnu",
    condition: "defined(__ELF__) && defined(__x86_64__) && defined(__LP64__)",
    abi: Abi::Itanium,
    pointer_bytes: 8,
    long_double: LongDouble::X87,
    long_double_room: SizeAlign::natural(16),
    long_bytes: 8,
    eight_byte_align: 8,
    is_char_signed: true,
    wchar_type: Builtin::Int,
    size_type: Builtin::UnsignedLong,
    largest_align: 16,
    max_vector_align: u64::MAX,
    max_atomic_bytes: 16,
    aligns_unnamed_bit_fields: false,
    may_pad_bit_fields_to_128: false,
    has_ms_bit_fields: false,
    has_cxx11_pods: false,
    packs_every_member: false,
    has_short_enums: false,
};

const ILP32: Target = Target {
    pointer_bytes: 4,
    long_bytes: 4,
    size_type: Builtin::UnsignedInt,
    max_atomic_bytes: 8,
    ..X86_64_LINUX
};

pub(super) const I386_LINUX: Target = Target {
    name: "i386-linux-gnu",
    condition: "defined(__ELF__) && defined(__i386__)",
    eight_byte_align: 4,
    long_double_room: SizeAlign { size: 12, align: 4 },
    ..ILP32
};

pub(super) const AARCH64_LINUX: Target = Target {
    name: "aarch64-linux-gnu",
    condition: "defined(__ELF__) && defined(__aarch64__) && defined(__LP64__)",
    long_double: LongDouble::Binary128,
    is_char_signed: false,
    wchar_type: Builtin::UnsignedInt,
    max_vector_align: 16,
    aligns_unnamed_bit_fields: true,
    may_pad_bit_fields_to_128: true,
    ..X86_64_LINUX
};

pub(super) const ARMV7_LINUX: Target = Target {
    name: "armv7-linux-gnueabihf",
    condition: "defined(__ELF__) && defined(__ARM_EABI__)",
    long_double: LongDouble::Binary64,
    long_double_room: SizeAlign::natural(8),
    is_char_signed: false,
    wchar_type: Builtin::UnsignedInt,
    largest_align: 8,
    max_vector_align: 8,
    aligns_unnamed_bit_fields: true,
    ..ILP32
};

pub(super) const RISCV64_LINUX: Target = Target {
    name: "riscv64-linux-gnu",
    condition: "defined(__ELF__) && defined(__riscv) && defined(__LP64__)",
    long_double: LongDouble::Binary128,
    is_char_signed: false,
    ..X86_64_LINUX
};

pub(super) const ARM64_MACOS: Target = Target {
    name: "arm64-apple-macosx",
    condition: "defined(__APPLE__) && defined(__aarch64__)",
    long_double: LongDouble::Binary64,
    long_double_room: SizeAlign::natural(8),
    max_vector_align: 16,
    may_pad_bit_fields_to_128: true,
    has_cxx11_pods: true,
    packs_every_member: true,
    ..X86_64_LINUX
};

pub(super) const X86_64_MINGW: Target = Target {
    name: "x86_64-w64-mingw32",
    condition: "defined(__MINGW64__) && defined(__x86_64__)",
    long_bytes: 4,
    wchar_type: Builtin::UnsignedShort,
    size_type: Builtin::UnsignedLongLong,
    max_vector_align: 8192,
    has_ms_bit_fields: true,
    ..X86_64_LINUX
};

pub(super) const X86_64_MSVC: Target = Target {
    name: "x86_64-pc-windows-msvc",
    condition: "defined(_MSC_VER) && defined(_M_X64)",
    abi: Abi::Microsoft,
    long_double: LongDouble::Binary64,
    long_double_room: SizeAlign::natural(8),
    ..X86_64_MINGW
};

pub(super) const I686_MSVC: Target = Target {
    name: "i686-pc-windows-msvc",
    condition: "defined(_MSC_VER) && defined(_M_IX86)",
    pointer_bytes: 4,
    size_type: Builtin::UnsignedInt,
    max_atomic_bytes: 8,
    ..X86_64_MSVC
};

pub(super) const WASM32: Target = Target {
    name: "wasm32-unknown-unknown",
    condition: "defined(__wasm32__)",
    long_double: LongDouble::Binary128,
    size_type: Builtin::UnsignedLong,
    has_cxx11_pods: true,
    ..ILP32
};

pub(super) static ALL: [Target; 10] = [
    X86_64_LINUX,
    I386_LINUX,
    AARCH64_LINUX,
    ARMV7_LINUX,
    RISCV64_LINUX,
    ARM64_MACOS,
    X86_64_MSVC,
    I686_MSVC,
    X86_64_MINGW,
    WASM32,
];
