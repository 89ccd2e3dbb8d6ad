// Classes that migrations fill from older files, and ones whose heap blocks the runtime makes without thunks.
#ifndef TESTS_MODELS_EVOLVED_HPP
#define TESTS_MODELS_EVOLVED_HPP

#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace evolved {

struct Probe {
    double position[2] = {}; ///< (m)
    std::string name;
    int serial = 0;
};

struct Lander : Probe {
    int legs = 3;
};

struct Census {
    std::unordered_map<std::string, int> counts;
    std::unordered_multiset<int> ages;
};

/// It counts its lives, and refuses to start one past a limit.
struct Counted {
    static inline int alive = 0;   ///< trick_io(**)
    static inline int limit = 100; ///< trick_io(**)

    Counted() {
        if (alive == limit) {
            throw std::runtime_error("too many");
        }
        ++alive;
    }
    Counted(const Counted& other) : text(other.text) { ++alive; }
    Counted(Counted&& other) noexcept : text(std::move(other.text)) { ++alive; }
    Counted& operator=(const Counted&) = default;
    Counted& operator=(Counted&&) = default;
    ~Counted() { --alive; }

    std::string text;
};

struct Pooled {
    static inline int blocks = 0; ///< trick_io(**)

    static void* operator new(std::size_t size) { return ++blocks, ::operator new(size); }
    static void operator delete(void* block) { --blocks, ::operator delete(block); }

    int value = 0;
};

struct Shelf {
    int count = 0;
    std::unique_ptr<Counted[]> block; ///< [Length(count)]
    std::vector<Counted> list;
    std::unique_ptr<Pooled> pooled;
};

} // namespace evolved

#endif
