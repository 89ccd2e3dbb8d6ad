// Generated from cxxray's engine/layout/src/target/table.rs by `make runtime-facts`. Do not edit.
#ifndef CXXRAY_SRC_IMAGE_TARGET_NAME_HPP
#define CXXRAY_SRC_IMAGE_TARGET_NAME_HPP

#include <string_view>

// clang-format off
namespace cxxray::detail {

inline constexpr std::string_view target_name =
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    "unknown-big-endian";
#elif defined(__ELF__) && defined(__x86_64__) && defined(__LP64__)
    "x86_64-linux-gnu";
#elif defined(__ELF__) && defined(__i386__)
    "i386-linux-gnu";
#elif defined(__ELF__) && defined(__aarch64__) && defined(__LP64__)
    "aarch64-linux-gnu";
#elif defined(__ELF__) && defined(__ARM_EABI__)
    "armv7-linux-gnueabihf";
#elif defined(__ELF__) && defined(__riscv) && defined(__LP64__)
    "riscv64-linux-gnu";
#elif defined(__APPLE__) && defined(__aarch64__)
    "arm64-apple-macosx";
#elif defined(_MSC_VER) && defined(_M_X64)
    "x86_64-pc-windows-msvc";
#elif defined(_MSC_VER) && defined(_M_IX86)
    "i686-pc-windows-msvc";
#elif defined(__MINGW64__) && defined(__x86_64__)
    "x86_64-w64-mingw32";
#elif defined(__wasm32__)
    "wasm32-unknown-unknown";
#else
    sizeof(void*) == 8 ? "unknown-64-bit" : "unknown-32-bit";
#endif

} // namespace cxxray::detail
// clang-format on

#endif
