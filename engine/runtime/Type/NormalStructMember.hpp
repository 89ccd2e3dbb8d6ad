// ICG2's visitors include this for the members of a class.
#include "VisitableTypes.hpp"
