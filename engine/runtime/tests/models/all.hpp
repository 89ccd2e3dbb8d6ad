// The classes that the runtime's tests export.
#include "adapted.hpp"
#include "classes.hpp"
#include "doubtful.hpp"
#include "images.hpp"
#include "legacy.hpp"
#include "library.hpp"
#include "pointers.hpp"
#include "values.hpp"
