// The fixed part of the differential test's program. The same generated statements set the values
// or check them, through ordinary member access.
//
// With no argument the program makes the objects, and with one it restores that file. Either way it
// then writes them in each format.
#pragma once

#include "cxxray.hpp"

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <iterator>
#include <memory>
#include <optional>
#include <tuple>
#include <typeinfo>

void find_roots();
void visit_values();

inline bool is_filling = false;
inline bool wants_locals = false;
inline cxxray::Manager* manager = nullptr;

inline void expect(bool holds, const std::string& what) {
    if (!holds) {
        std::cerr << "failed: " << what << '\n';
        std::_Exit(1);
    }
}

template <class T, class U>
bool same(const T& actual, const U& expected) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::isnan(expected) ? std::isnan(actual)
                                    : actual == expected && std::signbit(actual) == std::signbit(expected);
    } else if constexpr (std::is_same_v<T, const char*> && std::is_array_v<U>) {
        return actual != nullptr && std::strcmp(actual, expected) == 0;
    } else {
        return actual == expected;
    }
}

template <class T, class U>
bool same(const std::weak_ptr<T>& actual, const U& expected) {
    return actual.lock() == std::weak_ptr<T>(expected).lock();
}

#define KEPT(place, ...) expect(same((place), __VA_ARGS__), #place)
#define VALUE(place, ...) (is_filling ? void((place) = __VA_ARGS__) : expect(same((place), __VA_ARGS__), #place))

inline double from_bits(unsigned long long bits) {
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

template <class T>
void root(T*& object, const char* name, bool is_extern) {
    if (is_extern && !wants_locals) {
        object = &(new std::array<T, 1>())->front();
        manager->add(name, *object);
    } else if (!is_extern && wants_locals) {
        const cxxray::Allocation* found = is_filling ? &manager->declare(cxxray::type_of<T>(), name) : manager->find(name);
        expect(found != nullptr && found->type == &cxxray::type_of<T>(), name);
        object = static_cast<T*>(found->address);
    }
}

template <class Container>
void length(Container& container, int size) {
    if (is_filling) {
        container.resize(size);
    }
    expect(std::distance(container.begin(), container.end()) == size, "a length");
}

template <class T>
void length(std::optional<T>& optional, int size) {
    if (is_filling && size == 1) {
        optional.emplace();
    }
    expect(optional.has_value() == (size == 1), "an optional");
}

template <class Container>
decltype(auto) item(Container& container, int index) {
    return *std::next(std::begin(container), index);
}

template <class Map>
auto& entry(Map& map, const typename Map::key_type& key) {
    if (is_filling && map.count(key) == 0) {
        map.emplace(std::piecewise_construct, std::tie(key), std::tuple<>());
    }
    expect(map.count(key) == 1, "a key");
    return *map.find(key);
}

template <class Adapter>
auto& inner(Adapter& adapter) {
    struct Opener : Adapter {
        static auto& open(Adapter& closed) { return closed.*&Opener::c; }
    };
    return Opener::open(adapter);
}

template <std::size_t Index, class Variant>
void select(Variant& variant) {
    if (is_filling) {
        variant.template emplace<Index>();
    }
    expect(variant.index() == Index, "an alternative");
}

template <class Actual, class Pointer>
Actual& owned(Pointer& pointer) {
    if (is_filling && !pointer) {
        pointer = std::make_unique<Actual>();
    }
    auto* target = pointer.get();
    expect(target != nullptr && typeid(*target) == typeid(Actual), "the class of a heap object");
    return dynamic_cast<Actual&>(*target);
}

inline void expect_success(const cxxray::Result& result) {
    expect(result, result.message());
}

inline int run(int count, char** arguments) {
    cxxray::Manager objects;
    manager = &objects;
    is_filling = count == 1;
    find_roots();
    if (!is_filling) {
        expect_success(objects.restore_file(arguments[1]));
    }
    wants_locals = true;
    find_roots();
    visit_values();

    cxxray::GraphAgent graph;
    cxxray::JsonAgent json;
    cxxray::ImageAgent image;
    expect_success(objects.write_file("program.chkpnt"));
    objects.set_agent(&graph);
    expect_success(objects.write_file("program.graph"));
    objects.set_agent(&json);
    expect_success(objects.write_file("program.json"));
    cxxray::BinaryAgent binary;
    objects.set_agent(&binary);
    expect_success(objects.write_file("program.bin"));
    objects.set_agent(&image);
    expect_success(objects.write_file("program.image"));
    // Random shared pointers form cycles, which no destructor frees.
    std::_Exit(0);
}
