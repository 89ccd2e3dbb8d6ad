// Generated from cxxray's engine/reflect/src/facts.rs by `make runtime-facts`. Do not edit.
#ifndef CXXRAY_DETAIL_FACTS_HPP
#define CXXRAY_DETAIL_FACTS_HPP

#include <cstddef>
#include <cstdint>
#include <string_view>

// clang-format off
namespace cxxray::detail {

// NOLINTBEGIN(modernize-raw-string-literal)
/// No more values than this lie around any value in its object.
inline constexpr std::size_t max_nesting = 256;
/// How deep a file's brackets may nest. JSON takes a few levels for itself.
inline constexpr std::size_t max_brackets = 261;
/// The stars and dimensions of one declarator, and apart from those its parentheses.
inline constexpr std::size_t max_declarator_parts = 100;
/// The lists of template arguments in a type's name, unless it is spelled as it is registered.
inline constexpr std::size_t max_template_lists = 256;
/// The elements of one container.
inline constexpr std::uint64_t max_elements = 4294967294;
/// The bytes of a unit's text.
inline constexpr std::size_t max_units_length = 100;
/// The power of a base unit, up or down.
inline constexpr std::uint32_t max_units_power = 2147483647;
/// The bytes of a `long double`'s text. The exact decimal of any is shorter.
inline constexpr std::size_t max_long_double_length = 20000;
/// The largest integer that every JSON reader keeps exact.
inline constexpr std::uint64_t max_safe_integer = 9007199254740991;
/// With a number, it names a local that has no name.
inline constexpr std::string_view local_prefix = "trick_local_";
/// The same for an extern.
inline constexpr std::string_view extern_prefix = "trick_extern_";
/// The same for a heap object.
inline constexpr std::string_view heap_prefix = "cxxray_heap_";
/// Trick's own prefix for a local.
inline constexpr std::string_view trick_local_prefix = "trick_anon_local_";
/// Trick's own prefix for an extern.
inline constexpr std::string_view trick_extern_prefix = "trick_anon_extern_";
/// Starts the first line of a checkpoint of ours, and its last.
inline constexpr std::string_view checkpoint_mark = "// cxxray checkpoint ";
/// The rest of that first line.
inline constexpr std::uint32_t checkpoint_version = 2;
/// The rest of that last line.
inline constexpr std::string_view checkpoint_end = "ends here";
/// Sizes a container in a checkpoint. No object has this name.
inline constexpr std::string_view resize_keyword = "RESIZE_STL";
/// Chooses a variant's alternative in a checkpoint. No object has this name.
inline constexpr std::string_view select_keyword = "SELECT_STL";
/// ICG2's command to zero every object.
inline constexpr std::string_view clear_keyword = "CLEAR_ALL_VARS";
/// Trick's.
inline constexpr std::string_view clear_call = "clear_all_vars";
/// The letters that follow a backslash in a checkpoint's strings.
inline constexpr std::string_view escape_letters = "abtnvfr\134\042";
/// The byte that each stands for.
inline constexpr std::string_view escaped_bytes = "\007\010\011\012\013\014\015\134\042";
/// The start of an object graph.
inline constexpr std::string_view graph_magic = "cxxray graph";
/// The version of the graph and of JSON.
inline constexpr std::uint32_t nested_version = 2;
/// Starts each line of a checkpoint's catalog.
inline constexpr std::string_view catalog_mark = "// cxxray catalog: ";
/// Starts each of a graph's, and is the key of the catalog in JSON.
inline constexpr std::string_view catalog_word = "catalog";
/// The storage of a local, in the graph and in JSON.
inline constexpr std::string_view local_word = "local";
/// That of an extern.
inline constexpr std::string_view extern_word = "extern";
/// That of a static.
inline constexpr std::string_view static_word = "static";
/// That of a heap object.
inline constexpr std::string_view heap_word = "heap";

namespace binary {
/// Its first bytes.
inline constexpr std::string_view magic = "\211cxxbin\012";
/// Its version.
inline constexpr std::uint32_t version = 1;
/// The flag that says that the bytes of its plain unions are those of a big-endian machine.
inline constexpr std::uint32_t big_endian_unions = 1;
/// A pointer that leads nowhere.
inline constexpr std::uint64_t null_link = 0;
/// A C string, which follows.
inline constexpr std::uint64_t text_link = 1;
/// The first object. Each has two numbers, of which the odd one is followed by the rest of a path.
inline constexpr std::uint64_t first_link = 2;
} // namespace binary

namespace image {
/// Its first bytes.
inline constexpr std::string_view magic = "\211cxximg\012";
/// Its version.
inline constexpr std::uint32_t version = 1;
/// The size of its header.
inline constexpr std::size_t header_bytes = 88;
/// Set in a pointer that leads one past the value at its offset. Every image is shorter.
inline constexpr std::uint32_t past_end = 2147483648;
/// Each run starts at a multiple of this, so that no compiler's view of `alignof(double)` matters.
inline constexpr std::size_t min_alignment = 8;
/// No run is more aligned.
inline constexpr std::size_t max_alignment = 65536;
} // namespace image
// NOLINTEND(modernize-raw-string-literal)

} // namespace cxxray::detail
// clang-format on

#endif
