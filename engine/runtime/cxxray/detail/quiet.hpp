// Reflection touches every member of every class, so it must not draw warnings about how they are declared.
#ifndef CXXRAY_DETAIL_QUIET_HPP
#define CXXRAY_DETAIL_QUIET_HPP

#define CXXRAY_PRAGMA(text) _Pragma(#text)
#define CXXRAY_IGNORE(warning) CXXRAY_PRAGMA(GCC diagnostic ignored warning)

#if defined(__clang__)
#define CXXRAY_IGNORE_FOR_COMPILER                                                                                     \
    CXXRAY_IGNORE("-Wkeyword-macro")                                                                                   \
    CXXRAY_IGNORE("-Wextern-c-compat")                                                                                 \
    CXXRAY_IGNORE("-Wundefined-internal")                                                                              \
    CXXRAY_IGNORE("-Wundefined-var-template")                                                                          \
    CXXRAY_IGNORE("-Wunneeded-internal-declaration")                                                                   \
    CXXRAY_IGNORE("-Wmismatched-tags")                                                                                 \
    CXXRAY_IGNORE("-Wover-aligned")
#else
#define CXXRAY_IGNORE_FOR_COMPILER CXXRAY_IGNORE("-Wnon-template-friend")
#endif

#if defined(__GNUC__)
#define CXXRAY_QUIET_BEGIN                                                                                             \
    CXXRAY_PRAGMA(GCC diagnostic push)                                                                                 \
    CXXRAY_IGNORE("-Wconversion")                                                                                      \
    CXXRAY_IGNORE("-Wdelete-non-virtual-dtor")                                                                         \
    CXXRAY_IGNORE("-Wdeprecated-declarations")                                                                         \
    CXXRAY_IGNORE("-Wignored-attributes")                                                                              \
    CXXRAY_IGNORE("-Wignored-qualifiers")                                                                              \
    CXXRAY_IGNORE("-Winaccessible-base")                                                                               \
    CXXRAY_IGNORE("-Wnon-virtual-dtor")                                                                                \
    CXXRAY_IGNORE("-Wnonnull")                                                                                         \
    CXXRAY_IGNORE("-Winvalid-offsetof")                                                                                \
    CXXRAY_IGNORE("-Wold-style-cast")                                                                                  \
    CXXRAY_IGNORE("-Wpedantic")                                                                                        \
    CXXRAY_IGNORE("-Wunused-function")                                                                                 \
    CXXRAY_IGNORE_FOR_COMPILER
#define CXXRAY_QUIET_END CXXRAY_PRAGMA(GCC diagnostic pop)
#else
#define CXXRAY_QUIET_BEGIN
#define CXXRAY_QUIET_END
#endif

#endif
