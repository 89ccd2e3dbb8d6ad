// Members whose types do not tell all that a checkpoint needs.
#ifndef MODELS_DOUBTFUL_HPP
#define MODELS_DOUBTFUL_HPP

#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace doubtful {

struct Point {
    int x = 0;
};

struct Guesses {
    double* number = nullptr;
    double* one = nullptr; ///< [Length(1)]
    Point* single = nullptr;
    Point* indexed = nullptr;
    Point* corners = nullptr;
    int corner_count = 0;
    char* text = nullptr;

    int second() const { return indexed[1].x; }
};

struct Listener {
    std::mutex mutex;
    std::function<void()> callback;
    int calls = 0;
};

struct Nearest {
    int origin = 0;
    bool operator()(int left, int right) const { return std::abs(left - origin) > std::abs(right - origin); }
};

struct Ordered {
    std::priority_queue<int, std::vector<int>, Nearest> queue;
    std::set<int, Nearest> set;
};

struct Reader {
    std::string line;
    const char* cursor = nullptr;
};

struct Viewer {
    std::shared_ptr<const Point> shared;
};

class Named {
public:
    explicit Named(const char* name = "none") : name_(strdup(name)) {}
    Named(const Named&) = delete;
    Named& operator=(const Named&) = delete;
    ~Named() { std::free(name_); }

    std::string name() const { return name_; }

private:
    char* name_;
};

class Blocks {
public:
    Blocks() = default;
    Blocks(const Blocks&) = delete;
    Blocks& operator=(const Blocks&) = delete;

    ~Blocks() {
        std::free(from_malloc);
        delete[] from_new;
    }

    int count = 0;
    int* from_malloc = nullptr; ///< [Length(count)]
    int* from_new = nullptr;    ///< [Length(count)]
};

/// Only `release` knows how its block is freed.
struct Pooled {
    explicit Pooled(int length = 1) : count(length), block(acquire()) {}
    Pooled(const Pooled&) = delete;
    Pooled& operator=(const Pooled&) = delete;
    ~Pooled() { release(block); }

    static int* acquire() { return new int[4](); }
    static void release(const int* any) { delete[] any; }

    int count;
    int* block; ///< [Length(count)]
};

struct Fragile {
    Fragile() {
        if (budget-- == 0) {
            throw std::runtime_error("out of budget");
        }
    }

    static inline int budget = -1; // **
    int value = 0;
};

struct Shelf {
    int before = 0;
    std::vector<Fragile> row;
    std::deque<Fragile> line;
    std::list<Fragile> chain;
    std::map<int, Fragile> table;
    std::optional<Fragile> maybe;
    std::unique_ptr<Fragile> owned;
    std::vector<std::vector<Fragile>> grid;
    Fragile* first = nullptr;
};

struct Counted {
    Counted() { ++alive; }
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    ~Counted() { --alive; }

    static inline int alive = 0; // **
    const char* label = "";
    std::unique_ptr<Counted> owned;
    Counted* other = nullptr;
};

} // namespace doubtful

#endif
