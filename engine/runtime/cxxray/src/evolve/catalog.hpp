// The catalog, in which a file describes the types that it was written with. See docs/reference/catalog.md.
#ifndef CXXRAY_SRC_EVOLVE_CATALOG_HPP
#define CXXRAY_SRC_EVOLVE_CATALOG_HPP

#include "../../manager.hpp"
#include "../types/descriptors.hpp"

namespace cxxray::detail {

class Scanner;
struct Shape;

/// A member, an enumerator, or an argument of a shape.
struct Part {
    const Shape* shape = nullptr;
    std::string_view name;
    /// The base that declares it.
    std::string owner;
    std::string units;
    std::int64_t value = 0;

    /// Without the class that a path may put before it.
    std::string_view bare_name() const;
};

/// A type as a file describes it.
struct Shape {
    enum class Form : std::uint8_t {
        opaque, ///< Also a class that is only pointed to.
        number,
        string,
        pointer,
        iterator,
        array,
        list,
        set,
        map,
        optional,
        variant,
        tuple,
        pair,
        maybe, ///< A member that a tag may leave out.
        bytes,
        ticks,
        record,
        overlay, ///< A union.
        enumeration,
    };

    Form form = Form::opaque;
    /// As the catalog refers to it.
    std::string text;
    /// That of a class or enum.
    std::string name;
    /// What holds a number or an enum. It is null if this compiler has no such type.
    const Type* number = nullptr;
    /// The bytes of a number or of `bytes`, the length of an array, or the fraction of a second that is a tick.
    std::array<std::uint64_t, 2> counts{};
    /// A map has one, which is a pair.
    std::vector<Part> parts;

    const Shape& inner() const { return *parts.front().shape; }
    bool has_labels() const { return form == Form::record || form == Form::overlay || form == Form::pair; }
    bool has_elements() const { return form >= Form::array && form <= Form::optional; }
    bool is_number() const { return form == Form::number || form == Form::enumeration; }
};

/// What is malformed throws Error.
class Catalog {
public:
    explicit Catalog(std::string text);
    Catalog(const Catalog&) = delete;
    Catalog& operator=(const Catalog&) = delete;

    /// The shape of the objects that are declared with this type, or null.
    const Shape* declared(std::string_view type_name) const;
    /// What it says of an extern or a static, or null.
    const Part* object(std::string_view name) const;

private:
    void read_entry(Scanner& scanner);
    static void read_enumerators(Scanner& scanner, Shape& shape);
    Part read_part(Scanner& scanner);
    const Shape& read_shape(Scanner& scanner, std::size_t depth);
    Shape& named(const std::string& name);

    std::string text_;
    std::deque<Shape> shapes_;
    std::map<std::string, Shape*, std::less<>> named_;
    std::map<std::string, const Shape*, std::less<>> declared_;
    std::map<std::string_view, Part> objects_;
};

/// Writes a catalog for the objects that it is shown.
class CatalogWriter {
public:
    void add(const Allocation& object);
    /// Its entries, without line ends.
    std::vector<std::string> finish();
    /// How a catalog refers to a type. `member` is the one that has exactly this type, if any does.
    std::string shape_of(const Type& wrapped, const Member* member = nullptr);

private:
    std::string reference_to(const Type& type);
    std::string arguments_of(std::string word, const Type& record);
    std::string definition_of(const Type& type);

    std::vector<std::string> entries_;
    std::unordered_set<const Type*> declared_;
    std::unordered_set<std::string> spellings_;
    /// The classes and enums that objects hold, in the order in which they were met.
    std::vector<const Type*> held_;
    std::unordered_set<const Type*> is_held_;
    std::map<std::string, std::vector<const Type*>> namesakes_;
    bool is_pointed_to_ = false;
};

/// A member's units, or nothing if it has none that could be converted.
inline std::string_view units_of(const Member* member) {
    const std::string_view units = member == nullptr ? "" : member->annotations.units;
    return units == "1" || units == "--" ? "" : units;
}

} // namespace cxxray::detail

#endif
