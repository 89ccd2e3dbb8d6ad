// What an image treats in ways of its own.
#ifndef MODELS_IMAGES_HPP
#define MODELS_IMAGES_HPP

#include "library.hpp"
#include "pointers.hpp"
#include "values.hpp"

#include <functional>

namespace images {

/// Its destructor would free what it leads to.
struct Mortal {
    Mortal() = default;
    Mortal(const Mortal&) = delete;
    Mortal& operator=(const Mortal&) = delete;

    virtual ~Mortal() {
        ++deaths();
        delete owned;
    }

    static int& deaths() {
        static int count = 0;
        return count;
    }

    std::string name;
    int* owned = nullptr;
};

struct Graveyard {
    Mortal member;
    std::vector<Mortal> row;
    std::optional<Mortal> maybe;
    std::unique_ptr<Mortal> single;
    std::shared_ptr<Mortal> shared;
    std::list<Mortal> chain;
};

struct Cached {
    int value = 0;
    int scratch = 4;                                  // trick_chkpnt_io(**)
    std::vector<int> cache{1, 2};                     // trick_chkpnt_io(**)
    std::function<int()> callback = [] { return 7; }; // **
    std::string name = "too long for the buffer inside a string";
    Cached* peer = nullptr;
};

struct Counted {
    int count = 0;
    pointers::Node* nodes = nullptr; ///< [Length(count)]
};

struct alignas(128) Aligned {
    bool flag = false;
};

/// It has a vtable pointer and no default constructor.
struct Stubborn {
    explicit Stubborn(int given) : value(given) {}
    virtual ~Stubborn() = default;
    virtual int twice() const { return 2 * value; }

    int value;
};

struct Unmade {
    struct Holder {
        explicit Holder(int given = 0) : part(given) {}

        Stubborn part;
    };

    std::vector<Holder> list;
};

struct Hooked {
    int value = 0;
    Hooked* next = nullptr;
};

struct DerivedHooked : Hooked {
    std::vector<Hooked> inner;
};

struct ByValue {
    bool operator()(const pointers::Node* left, const pointers::Node* right) const {
        return left->value > right->value;
    }
};

struct Ranking {
    std::map<const pointers::Node*, std::string, ByValue> names;
    std::map<const pointers::Node*, std::string, ByValue>::iterator last;
    const std::string* favourite = nullptr;
    std::vector<pointers::Node> nodes;
};

/// It has a member of every kind that the loader checks.
struct Everything {
    values::Numbers numbers{};
    values::Bits bits{};
    values::Tagged tagged;
    values::Chooser chooser;
    library::Sequences sequences;
    library::Lookups lookups;
    library::Wrappers wrappers;
    library::Cursors cursors;
    pointers::Inward inward;
    pointers::Texts texts;
    pointers::Owners owners;
    std::vector<std::unique_ptr<classes::Root>> roots;
    std::set<classes::Root*> chosen;
    Counted counted;
    Cached cached;
};

} // namespace images

#endif
