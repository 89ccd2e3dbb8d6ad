// The classes that the runtime's tests export.
#include "classes.hpp"
#include "images.hpp"
#include "legacy.hpp"
#include "library.hpp"
#include "pointers.hpp"
#include "values.hpp"
