// All the tests as one translation unit, which compiles several times faster than its parts would.
#include "../cxxray/self_test.hpp" // So that the linter sees it.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "adapters.cpp"
#include "check.cpp"
#include "classes.cpp"
#include "evolution.cpp"
#include "files.cpp"
#include "formats.cpp"
#include "icg2.cpp"
#include "images.cpp"
#include "library.cpp"
#include "manager.cpp"
#include "ownership.cpp"
#include "pointers.cpp"
#include "properties.cpp"
#include "reflection.cpp"
#include "refusals.cpp"
#include "trick.cpp"
#include "trick_calls.cpp"
#include "values.cpp"
#include "visitors.cpp"
// NOLINTEND(bugprone-suspicious-include)
