// The start of each generated header.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

struct Probe;

namespace sim {

enum Colour : unsigned char { red, green, also_green = 1 };
enum class Wide : long long { none, most = 0x7fffffffffffffff };

union Word {
    unsigned int whole;
    float real;
};

struct Tagged {
    int kind;
    union {
        double real; ///< [Tag(kind)]
        const char* text;
    };
};

template <class T>
struct Box {
    T item;
};

} // namespace sim
