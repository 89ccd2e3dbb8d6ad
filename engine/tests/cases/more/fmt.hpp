#include <fmt/format.h>

struct Log {
    fmt::memory_buffer buffer;
    fmt::formatter<double> number;
};
