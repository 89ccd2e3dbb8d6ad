// Generated from cxxray's engine/layout/src/target/table.rs by `make runtime-facts`. Do not edit.
#ifndef CXXRAY_SRC_IMAGE_TARGET_NAME_HPP
#define CXXRAY_SRC_IMAGE_TARGET_NAME_HPP

#include <string_view>

// clang-format off
namespace cxxray::detail {

/// What a program wrote as its target when only ten had names.
inline constexpr std::string_view name_in_first_release =
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    "unknown-big-endian";
#else
    sizeof(void*) == 8 ? "unknown-64-bit" : "unknown-32-bit";
#endif

inline constexpr std::string_view target_name =
#if defined(__ELF__) && defined(__x86_64__) && defined(__LP64__)
    "x86_64-linux-gnu";
#elif defined(__ELF__) && defined(__i386__)
    "i386-linux-gnu";
#elif defined(__ELF__) && defined(__x86_64__) && defined(__ILP32__)
    "x86_64-linux-gnux32";
#elif defined(__APPLE__) && defined(__x86_64__)
    "x86_64-apple-macosx";
#elif defined(_MSC_VER) && defined(_M_X64)
    "x86_64-pc-windows-msvc";
#elif defined(_MSC_VER) && defined(_M_IX86)
    "i686-pc-windows-msvc";
#elif defined(_MSC_VER) && defined(_M_ARM64)
    "aarch64-pc-windows-msvc";
#elif defined(__MINGW64__) && defined(__x86_64__)
    "x86_64-w64-mingw32";
#elif defined(__MINGW32__) && defined(__i386__)
    "i686-w64-mingw32";
#elif defined(__ELF__) && defined(__AARCH64EL__) && defined(__LP64__)
    "aarch64-linux-gnu";
#elif defined(__ELF__) && defined(__ARM_EABI__) && defined(__ARMEL__)
    "armv7-linux-gnueabihf";
#elif defined(__APPLE__) && defined(__aarch64__)
    "arm64-apple-macosx";
#elif defined(__ELF__) && defined(__AARCH64EB__) && defined(__LP64__)
    "aarch64_be-linux-gnu";
#elif defined(__ELF__) && defined(__ARM_EABI__) && defined(__ARMEB__)
    "armebv7r-none-eabi";
#elif defined(__riscv) && __riscv_xlen == 32
    "riscv32-unknown-elf";
#elif defined(__ELF__) && defined(__riscv) && defined(__LP64__)
    "riscv64-linux-gnu";
#elif defined(__wasm32__)
    "wasm32-unknown-unknown";
#elif defined(__wasm64__)
    "wasm64-unknown-unknown";
#elif defined(__powerpc__) && !defined(__powerpc64__) && defined(__BIG_ENDIAN__)
    "powerpc-linux-gnu";
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
    "powerpc64le-linux-gnu";
#elif defined(__powerpc64__) && defined(__BIG_ENDIAN__)
    "powerpc64-linux-gnu";
#elif defined(__MIPSEL__) && defined(_ABIO32)
    "mipsel-linux-gnu";
#elif defined(__MIPSEB__) && defined(_ABIO32)
    "mips-linux-gnu";
#elif defined(__MIPSEL__) && defined(__LP64__)
    "mips64el-linux-gnuabi64";
#elif defined(__s390x__)
    "s390x-linux-gnu";
#elif defined(__sparc__) && defined(__LP64__)
    "sparcv9-linux-gnu";
#elif defined(__loongarch64)
    "loongarch64-linux-gnu";
#elif defined(__sparc__) && !defined(__LP64__)
    "sparc-unknown-elf";
#elif defined(__AVR__)
    "avr";
#elif defined(__MSP430__)
    "msp430";
#elif defined(__bpf__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    "bpfel";
#else
    name_in_first_release;
#endif

} // namespace cxxray::detail
// clang-format on

#endif
