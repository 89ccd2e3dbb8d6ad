// One source file includes the tables, so that the others need not compile them.
#include "io_walk.hpp"
