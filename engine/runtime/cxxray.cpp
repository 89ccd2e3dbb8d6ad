// The whole runtime as one translation unit. Compile this file, and none of those that it includes.
#if defined(__GNUC__) && !defined(_WIN32)
// A program and its libraries share one runtime, whatever their own visibility.
#pragma GCC visibility push(default)
#elif defined(__GNUC__) && !defined(__clang__) && !defined(__OPTIMIZE__)
// Each function that is not inlined takes sections, and a Windows object has room for few.
#pragma GCC optimize("O1", "inline")
#endif

// NOLINTBEGIN(bugprone-suspicious-include)
#include "cxxray/src/compat/icg2.cpp"
#include "cxxray/src/compat/trick_calls.cpp"
#include "cxxray/src/compat/trick_containers.cpp"
#include "cxxray/src/compat/trick_forms.cpp"
#include "cxxray/src/image/block.cpp"
#include "cxxray/src/image/contents.cpp"
#include "cxxray/src/image/fixups.cpp"
#include "cxxray/src/image/form.cpp"
#include "cxxray/src/image/hash.cpp"
#include "cxxray/src/image/links.cpp"
#include "cxxray/src/image/load.cpp"
#include "cxxray/src/image/writer.cpp"
#include "cxxray/src/memory/address_map.cpp"
#include "cxxray/src/memory/allocations.cpp"
#include "cxxray/src/memory/areas.cpp"
#include "cxxray/src/memory/children.cpp"
#include "cxxray/src/memory/faults.cpp"
#include "cxxray/src/memory/hooks.cpp"
#include "cxxray/src/memory/lifetime.cpp"
#include "cxxray/src/memory/locate.cpp"
#include "cxxray/src/memory/manager.cpp"
#include "cxxray/src/memory/manager_io.cpp"
#include "cxxray/src/memory/plain_value.cpp"
#include "cxxray/src/memory/pointers.cpp"
#include "cxxray/src/memory/ref.cpp"
#include "cxxray/src/memory/replacement.cpp"
#include "cxxray/src/memory/survey.cpp"
#include "cxxray/src/memory/unions.cpp"
#include "cxxray/src/restore/allocators.cpp"
#include "cxxray/src/restore/apply.cpp"
#include "cxxray/src/restore/changes.cpp"
#include "cxxray/src/restore/check.cpp"
#include "cxxray/src/restore/heap_order.cpp"
#include "cxxray/src/restore/match.cpp"
#include "cxxray/src/restore/plan.cpp"
#include "cxxray/src/restore/prepare.cpp"
#include "cxxray/src/text/checkpoint_reader.cpp"
#include "cxxray/src/text/checkpoint_writer.cpp"
#include "cxxray/src/text/floats.cpp"
#include "cxxray/src/text/graph.cpp"
#include "cxxray/src/text/json_reader.cpp"
#include "cxxray/src/text/json_writer.cpp"
#include "cxxray/src/text/marks.cpp"
#include "cxxray/src/text/nested_reader.cpp"
#include "cxxray/src/text/parse_number.cpp"
#include "cxxray/src/text/scanner.cpp"
#include "cxxray/src/text/unicode.cpp"
#include "cxxray/src/text/units.cpp"
#include "cxxray/src/text/write_scalar.cpp"
#include "cxxray/src/text/writer.cpp"
#include "cxxray/src/types/descriptors.cpp"
#include "cxxray/src/types/dictionary.cpp"
#include "cxxray/src/types/error.cpp"
#include "cxxray/src/types/gaps.cpp"
#include "cxxray/src/types/hierarchy.cpp"
#include "cxxray/src/types/registration.cpp"
// NOLINTEND(bugprone-suspicious-include)

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif
