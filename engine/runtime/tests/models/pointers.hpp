// Members that lead elsewhere.
#ifndef MODELS_POINTERS_HPP
#define MODELS_POINTERS_HPP

#include "classes.hpp"

#include <list>
#include <map>
#include <set>

namespace pointers {

struct Inward {
    double position[3] = {};
    std::vector<int> numbers;
    std::list<int> chain;
    std::map<std::string, int> ages;
    classes::Diamond diamond;
    classes::Twice twice;

    Inward* self = nullptr;
    const double* element = nullptr;
    double* past_end = nullptr;
    double (*whole)[3] = nullptr;
    int* in_vector = nullptr;
    int* in_list = nullptr;
    int* in_map = nullptr;
    int** indirect = nullptr;
    classes::Right* base = nullptr;
    classes::Root* virtual_base = nullptr;
    classes::Part* repeated_base = nullptr;
    void* untyped = nullptr;
};

struct Texts {
    char buffer[4] = {};
    const char* literal = nullptr;
    char* into_buffer = nullptr;
    const char* null = "not yet";
};

struct Owned : std::enable_shared_from_this<Owned> {
    int value = 0;
    std::weak_ptr<Owned> parent;
};

struct Owners {
    std::unique_ptr<int> single;
    int count = 0;
    std::unique_ptr<double[]> many; ///< [Length(count * 2)]
    std::shared_ptr<Owned> first;
    std::shared_ptr<Owned> same;
    std::shared_ptr<const Owned> child;
    std::shared_ptr<int> alias;
    std::weak_ptr<Owned> expired;
    Owned* observer = nullptr;
};

/// It owns what it made with plain `new`.
struct Farm {
    Farm() = default;
    Farm(const Farm&) = delete;
    Farm& operator=(const Farm&) = delete;

    ~Farm() {
        delete[] fields;
        for (const classes::Root* animal : animals) {
            delete animal;
        }
    }

    std::set<classes::Root*> fed;
    std::vector<classes::Root*> animals;
    int field_count = 0;
    double* fields = nullptr; ///< [Length(field_count)]
};

struct Node {
    long value = 0;
    Node* next = nullptr;
};

struct Tree {
    std::vector<Tree> branches;
};

struct Vertex {
    double weight = 0;
    std::string name;
    std::vector<Vertex*> edges;
    std::map<int, std::string> notes;
    const double* watched = nullptr;
    std::shared_ptr<int> token;
};

} // namespace pointers

#endif
