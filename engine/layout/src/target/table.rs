//! The supported targets. The tests compare each with clang.

use cxxray_model::Builtin;

use super::marks::{Marks, VaList};
use super::{Abi, LongDouble, SizeAlign, Target};

const X86_64_LINUX: Target = Target {
    name: "x86_64-linux-gnu",
    family: "x86_64-linux-gnu",
    condition: "defined(__ELF__) && defined(__x86_64__) && defined(__LP64__)",
    marks: Marks::new(VaList::TagArray, &["__int128_t", "__builtin_ms_va_list"], &["/x86_64-linux-"]),
    abi: Abi::Itanium,
    is_big_endian: false,
    pointer_bytes: 8,
    long_double: LongDouble::X87,
    long_double_room: SizeAlign::natural(16),
    int_bytes: 4,
    long_bytes: 8,
    double_bytes: 8,
    char32_bytes: 4,
    short_align: 2,
    max_scalar_align: 8,
    int128_align: 16,
    is_char_signed: true,
    wchar_type: Builtin::Int,
    size_type: Builtin::UnsignedLong,
    largest_align: 16,
    least_record_align: 1,
    max_vector_align: u64::MAX,
    max_atomic_bytes: 16,
    aligns_unnamed_bit_fields: false,
    may_pad_bit_fields_to_128: false,
    has_ms_bit_fields: false,
    has_cxx11_pods: false,
    packs_every_member: false,
    has_short_enums: false,
    gcc: None,
};

/// The first of a family.
const fn first(name: &'static str, condition: &'static str, marks: Marks, like: Target) -> Target {
    Target { name, family: name, condition, marks, ..like }
}

/// One whose programs give the name of `family` as their own.
const fn kin(name: &'static str, folders: &'static [&'static str], family: Target) -> Target {
    Target { name, condition: "", marks: Marks { folders, ..family.marks }, ..family }
}

const fn big_endian(target: Target) -> Target {
    Target { is_big_endian: true, ..target }
}

const fn with_plain_long_double(target: Target) -> Target {
    let long_double_room = SizeAlign { size: 8, align: target.max_scalar_align };
    Target { long_double: LongDouble::Binary64, long_double_room, ..target }
}

const fn with_32_bits(target: Target) -> Target {
    Target { pointer_bytes: 4, long_bytes: 4, size_type: Builtin::UnsignedInt, max_atomic_bytes: 8, ..target }
}

const LP64: Target = Target { long_double: LongDouble::Binary128, ..X86_64_LINUX };
const LP64_WITH_SMALL_ATOMICS: Target = Target { max_atomic_bytes: 8, ..LP64 };
const ILP32: Target = with_plain_long_double(with_32_bits(X86_64_LINUX));
const INT128: &[&str] = &["__int128_t"];

const X32: Target = first(
    "x86_64-linux-gnux32",
    "defined(__ELF__) && defined(__x86_64__) && defined(__ILP32__)",
    Marks { folders: &["-gnux32/", "/x32/", "/x86_64-linux-"], needs_proof: true, ..X86_64_LINUX.marks },
    Target { max_atomic_bytes: 16, ..with_32_bits(X86_64_LINUX) },
);

const X86_64_MACOS: Target = first(
    "x86_64-apple-macosx",
    "defined(__APPLE__) && defined(__x86_64__)",
    Marks { folders: &["/MacOSX"], has_prefixed_symbols: true, ..X86_64_LINUX.marks },
    Target { max_vector_align: 16, packs_every_member: true, ..X86_64_LINUX },
);

const I386_LINUX: Target = first(
    "i386-linux-gnu",
    "defined(__ELF__) && defined(__i386__)",
    Marks::new(VaList::CharPointer, &[], &["/i386-linux-gnu", "/i686-linux-gnu", "/x86_64-linux-gnu/"]),
    Target {
        max_scalar_align: 4,
        long_double_room: SizeAlign { size: 12, align: 4 },
        ..with_32_bits(X86_64_LINUX)
    },
);

const I686_ANDROID: Target = with_plain_long_double(kin("i686-linux-android", &["-android"], I386_LINUX));

const X86_64_MINGW: Target = first(
    "x86_64-w64-mingw32",
    "defined(__MINGW64__) && defined(__x86_64__)",
    Marks { va_list: VaList::CharPointer, folders: &["mingw"], ..X86_64_LINUX.marks },
    Target {
        long_bytes: 4,
        wchar_type: Builtin::UnsignedShort,
        size_type: Builtin::UnsignedLongLong,
        max_vector_align: 8192,
        has_ms_bit_fields: true,
        ..X86_64_LINUX
    },
);

const I686_MINGW: Target = first(
    "i686-w64-mingw32",
    "defined(__MINGW32__) && defined(__i386__)",
    Marks { declares: &[], has_prefixed_symbols: true, ..X86_64_MINGW.marks },
    Target { long_double_room: SizeAlign { size: 12, align: 4 }, ..with_32_bits(X86_64_MINGW) },
);

const X86_64_MSVC: Target = first(
    "x86_64-pc-windows-msvc",
    "defined(_MSC_VER) && defined(_M_X64)",
    Marks { folders: &["/Windows Kits/", "/MSVC/"], ..X86_64_MINGW.marks },
    with_plain_long_double(Target { abi: Abi::Microsoft, ..X86_64_MINGW }),
);

const I686_MSVC: Target = first(
    "i686-pc-windows-msvc",
    "defined(_MSC_VER) && defined(_M_IX86)",
    Marks { declares: &[], has_prefixed_symbols: true, ..X86_64_MSVC.marks },
    with_32_bits(X86_64_MSVC),
);

const AARCH64_MSVC: Target = first(
    "aarch64-pc-windows-msvc",
    "defined(_MSC_VER) && defined(_M_ARM64)",
    Marks { declares: AARCH64_LINUX.marks.declares, ..X86_64_MSVC.marks },
    Target { max_vector_align: 16, ..X86_64_MSVC },
);

const AARCH64_LINUX: Target = first(
    "aarch64-linux-gnu",
    "defined(__ELF__) && defined(__AARCH64EL__) && defined(__LP64__)",
    Marks::new(VaList::Record, &["__int128_t", "__builtin_ms_va_list", "__SV"], &["/aarch64-linux-gnu"]),
    Target {
        is_char_signed: false,
        wchar_type: Builtin::UnsignedInt,
        max_vector_align: 16,
        aligns_unnamed_bit_fields: true,
        may_pad_bit_fields_to_128: true,
        ..LP64
    },
);

const AARCH64_BE_LINUX: Target = first(
    "aarch64_be-linux-gnu",
    "defined(__ELF__) && defined(__AARCH64EB__) && defined(__LP64__)",
    Marks { folders: &["/aarch64_be-"], ..AARCH64_LINUX.marks },
    big_endian(AARCH64_LINUX),
);

const ARM64_MACOS: Target = first(
    "arm64-apple-macosx",
    "defined(__APPLE__) && defined(__aarch64__)",
    Marks { va_list: VaList::CharPointer, declares: AARCH64_LINUX.marks.declares, ..X86_64_MACOS.marks },
    with_plain_long_double(Target { may_pad_bit_fields_to_128: true, has_cxx11_pods: true, ..X86_64_MACOS }),
);

const ARMV7_LINUX: Target = first(
    "armv7-linux-gnueabihf",
    "defined(__ELF__) && defined(__ARM_EABI__) && defined(__ARMEL__)",
    Marks::new(VaList::Record, &[], &["/arm-linux-gnueabi", "/arm-none-linux-"]),
    Target {
        is_char_signed: false,
        wchar_type: Builtin::UnsignedInt,
        largest_align: 8,
        max_vector_align: 8,
        aligns_unnamed_bit_fields: true,
        ..ILP32
    },
);

const ARMV7_ANDROID: Target = Target {
    largest_align: 16,
    max_vector_align: u64::MAX,
    ..kin("armv7a-linux-androideabi", &["-android"], ARMV7_LINUX)
};

const BARE_ARM_FOLDERS: &[&str] = &["/arm-none-eabi/", "/newlib/"];
const CORTEX_M: Target = Target { max_atomic_bytes: 4, ..ARMV7_LINUX };

const ARMEB: Target = first(
    "armebv7r-none-eabi",
    "defined(__ELF__) && defined(__ARM_EABI__) && defined(__ARMEB__)",
    Marks { folders: &["/armeb-", "/arm-none-eabi/", "/newlib/"], ..ARMV7_LINUX.marks },
    big_endian(ARMV7_LINUX),
);

const RISCV64_LINUX: Target = first(
    "riscv64-linux-gnu",
    "defined(__ELF__) && defined(__riscv) && defined(__LP64__)",
    Marks::new(VaList::VoidPointer, &["__int128_t", "__rvv_"], &["/riscv64-"]),
    Target { is_char_signed: false, ..LP64 },
);

const RISCV32: Target = first(
    "riscv32-unknown-elf",
    "defined(__riscv) && __riscv_xlen == 32",
    Marks::new(VaList::VoidPointer, &["__rvv_"], &["/riscv"]),
    Target { max_atomic_bytes: 16, ..with_32_bits(RISCV64_LINUX) },
);

const SPARC: Target = first(
    "sparc-unknown-elf",
    "defined(__sparc__) && !defined(__LP64__)",
    Marks::new(VaList::VoidPointer, &[], &["/sparc"]),
    big_endian(ILP32),
);

const SPARCV9_LINUX: Target = first(
    "sparcv9-linux-gnu",
    "defined(__sparc__) && defined(__LP64__)",
    Marks::new(VaList::VoidPointer, INT128, &["/sparc"]),
    big_endian(LP64_WITH_SMALL_ATOMICS),
);

const SIXTEEN_BITS: Target = Target { pointer_bytes: 2, int_bytes: 2, max_atomic_bytes: 0, ..ILP32 };

const AVR: Target = first(
    "avr",
    "defined(__AVR__)",
    Marks::new(VaList::VoidPointer, &[], &["/avr/"]),
    Target {
        double_bytes: 4,
        long_double: LongDouble::Binary32,
        long_double_room: SizeAlign { size: 4, align: 1 },
        max_scalar_align: 1,
        largest_align: 1,
        ..SIXTEEN_BITS
    },
);

const MSP430: Target = first(
    "msp430",
    "defined(__MSP430__)",
    Marks::new(VaList::CharPointer, &[], &["/msp430"]),
    with_plain_long_double(Target { char32_bytes: 2, max_scalar_align: 2, ..SIXTEEN_BITS }),
);

const POWERPC64LE_LINUX: Target = first(
    "powerpc64le-linux-gnu",
    "defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)",
    Marks::new(VaList::CharPointer, &["__int128_t", "__vector_quad"], &["/powerpc64le-"]),
    Target { long_double: LongDouble::DoubleDouble, is_char_signed: false, ..LP64 },
);

const POWERPC64_LINUX: Target = first(
    "powerpc64-linux-gnu",
    "defined(__powerpc64__) && defined(__BIG_ENDIAN__)",
    Marks { folders: &["/powerpc64-"], ..POWERPC64LE_LINUX.marks },
    big_endian(POWERPC64LE_LINUX),
);

const POWERPC_LINUX: Target = first(
    "powerpc-linux-gnu",
    "defined(__powerpc__) && !defined(__powerpc64__) && defined(__BIG_ENDIAN__)",
    Marks::new(VaList::TagArray, &[], &["/powerpc-"]),
    Target { max_atomic_bytes: 4, ..with_32_bits(POWERPC64_LINUX) },
);

const MIPSEL_LINUX: Target = first(
    "mipsel-linux-gnu",
    "defined(__MIPSEL__) && defined(_ABIO32)",
    Marks::new(VaList::VoidPointer, &[], &["/mipsel-"]),
    Target { max_atomic_bytes: 4, ..ILP32 },
);

const MIPS_LINUX: Target = first(
    "mips-linux-gnu",
    "defined(__MIPSEB__) && defined(_ABIO32)",
    Marks::new(VaList::VoidPointer, &[], &["/mips-"]),
    big_endian(MIPSEL_LINUX),
);

const MIPS64EL_LINUX: Target = first(
    "mips64el-linux-gnuabi64",
    "defined(__MIPSEL__) && defined(__LP64__)",
    Marks::new(VaList::VoidPointer, INT128, &["/mips64el-"]),
    LP64_WITH_SMALL_ATOMICS,
);

const S390X_LINUX: Target = first(
    "s390x-linux-gnu",
    "defined(__s390x__)",
    Marks::new(VaList::TagArray, INT128, &["/s390x-"]),
    Target {
        long_double_room: SizeAlign { size: 16, align: 8 },
        int128_align: 8,
        is_char_signed: false,
        largest_align: 8,
        ..big_endian(LP64)
    },
);

const LOONGARCH64_LINUX: Target = first(
    "loongarch64-linux-gnu",
    "defined(__loongarch64)",
    Marks::new(VaList::VoidPointer, INT128, &["/loongarch64-"]),
    LP64_WITH_SMALL_ATOMICS,
);

const WASM64: Target = first(
    "wasm64-unknown-unknown",
    "defined(__wasm64__)",
    Marks::new(VaList::VoidPointer, &["__int128_t", "__externref_t"], &["/wasm64-"]),
    Target { has_cxx11_pods: true, ..LP64_WITH_SMALL_ATOMICS },
);

const WASM32: Target = first(
    "wasm32-unknown-unknown",
    "defined(__wasm32__)",
    Marks { folders: &["/wasm32-", "wasi"], ..WASM64.marks },
    Target { size_type: Builtin::UnsignedLong, ..with_32_bits(WASM64) },
);

const EMSCRIPTEN: Target = Target {
    long_double_room: SizeAlign { size: 16, align: 8 },
    ..kin("wasm32-unknown-emscripten", &["/emscripten/"], WASM32)
};

const BPF: Target = first(
    "bpfel",
    "defined(__bpf__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__",
    Marks::new(VaList::VoidPointer, INT128, &["/bpf/"]),
    with_plain_long_double(LP64_WITH_SMALL_ATOMICS),
);

/// Where several fit a dump, the first stands for them.
pub(super) static ALL: [Target; 40] = [
    X86_64_LINUX,
    I386_LINUX,
    X32,
    I686_ANDROID,
    X86_64_MACOS,
    kin("x86_64-unknown-freebsd", &["freebsd"], X86_64_LINUX),
    X86_64_MSVC,
    I686_MSVC,
    AARCH64_MSVC,
    X86_64_MINGW,
    I686_MINGW,
    AARCH64_LINUX,
    ARMV7_LINUX,
    ARM64_MACOS,
    kin("aarch64-linux-android", &["-android"], AARCH64_LINUX),
    ARMV7_ANDROID,
    kin("arm64-apple-ios", &["/iPhone"], ARM64_MACOS),
    AARCH64_BE_LINUX,
    kin("thumbv7em-none-eabihf", BARE_ARM_FOLDERS, CORTEX_M),
    kin("thumbv6m-none-eabi", BARE_ARM_FOLDERS, CORTEX_M),
    ARMEB,
    kin("aarch64-none-elf", &["/aarch64-none-elf/"], AARCH64_LINUX),
    RISCV32,
    RISCV64_LINUX,
    WASM32,
    EMSCRIPTEN,
    WASM64,
    POWERPC_LINUX,
    POWERPC64LE_LINUX,
    POWERPC64_LINUX,
    MIPSEL_LINUX,
    MIPS_LINUX,
    MIPS64EL_LINUX,
    S390X_LINUX,
    SPARCV9_LINUX,
    LOONGARCH64_LINUX,
    SPARC,
    AVR,
    MSP430,
    BPF,
];
