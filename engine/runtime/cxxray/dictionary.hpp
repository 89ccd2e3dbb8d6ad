// Finds types by name.
#ifndef CXXRAY_DICTIONARY_HPP
#define CXXRAY_DICTIONARY_HPP

#include "reflect.hpp"

namespace cxxray {

/// A parsed declaration. The name may be empty.
struct Declaration {
    const Type* type = nullptr;
    std::string name;
};

class Dictionary {
public:
    /// Knows the built-in types, `std::string` and the aliases of `<cstdint>`.
    Dictionary();

    /// Knows those, and the types of every `io_` header in the program.
    static const Dictionary& exported();

    /// Adds the types of every `io_` header in the program.
    void add_exports();
    /// Adds a name for a type.
    void add(std::string_view name, const Type& type);

    /// A type such as `sim::Car`, `Pair<int,double> *` or `int (*)[3]`, or null. Spacing does not matter.
    /// A standard container is known once an export or `type_of` has mentioned it.
    const Type* find(std::string_view name) const;
    /// Parses a declaration such as `double m[3][3]`. Throws Error if it is malformed or its type is unknown.
    Declaration parse(std::string_view declaration) const;
    /// The classes and enums, by name.
    std::vector<const Type*> types() const;

    /// The type with exactly this name, which has no pointers or arrays around it, or null.
    const Type* find_named(std::string_view name) const;

private:
    std::map<std::string, const Type*, std::less<>> types_;
};

} // namespace cxxray

#endif
