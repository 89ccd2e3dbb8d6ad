// Questions about descriptors that several parts of the runtime ask.
#ifndef CXXRAY_SRC_TYPES_DESCRIPTORS_HPP
#define CXXRAY_SRC_TYPES_DESCRIPTORS_HPP

#include "../../detail/facts.hpp"
#include "../../reflect.hpp"

namespace cxxray::detail {

/// The type itself, or what an atomic holds.
inline const Type& unwrap(const Type& type) { return type.kind == Kind::atomic ? *type.element : type; }

/// The type that files show for one.
inline const Type& plain_of(const Type& wrapped) {
    const Type& type = unwrap(wrapped);
    return type.kind == Kind::adapted ? plain_of(*type.internals.adaptation.plain) : type;
}

/// The kinds that most walks treat alike.
enum class Family : std::uint8_t { number, link, keyed, sized, fixed, other };

inline Family family_of(const Type& type) {
    switch (type.kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration: return Family::number;
    case Kind::pointer:
    case Kind::iterator: return Family::link;
    case Kind::set:
    case Kind::map: return Family::keyed;
    case Kind::sequence:
    case Kind::optional: return Family::sized;
    case Kind::array:
    case Kind::record:
    case Kind::variant: return Family::fixed;
    case Kind::opaque:
    case Kind::string:
    case Kind::adapted:
    case Kind::atomic: break;
    }
    return Family::other;
}

inline bool is_number(const Type& type) { return family_of(type) == Family::number; }

inline bool is_keyed(const Type& type) { return family_of(type) == Family::keyed; }

/// Whether it has a size that can change.
inline bool is_container(const Type& type) { return family_of(type) == Family::sized || is_keyed(type); }

inline bool is_composite(const Type& type) { return family_of(type) == Family::fixed || is_container(type); }

/// Whether it is numbers that lie side by side, which the busiest loops handle without a Ref for each.
inline bool is_number_run(const Type& type) {
    return (type.kind == Kind::array || type.internals.container.data != nullptr) && is_number(*type.element);
}

inline bool is_link(const Type& type) { return family_of(type) == Family::link; }

inline bool is_smart_pointer(const Type& type) { return type.internals.smart_pointer.get != nullptr; }

inline bool is_c_array(const Type& type) { return type.kind == Kind::array && type.internals.spelling.stem.empty(); }

/// The innermost elements of a C array, and how many there are. Any other type is one of itself.
inline std::pair<const Type*, std::size_t> innermost_elements(const Type& type) {
    const Type* element = &type;
    std::size_t count = 1;
    for (; is_c_array(*element); element = element->element) {
        count *= element->length;
    }
    return {element, count};
}

inline bool is_char(const Type& type) { return type.size == 1 && type == descriptor<char>(); }

/// Whether it is a `std::basic_string` other than `std::string`.
inline bool is_wide_string(const Type& type) {
    const std::string_view stem = type.internals.spelling.stem;
    return type.kind == Kind::sequence && stem.substr(0, 5) == "std::" && stem.find("string") != std::string_view::npos;
}

/// Whether a pointer to this type may lead to a value of any type.
inline bool may_alias(const Type& type) {
    return type.kind == Kind::opaque || (type.size == 1 && type.kind == Kind::integer) ||
           type == descriptor<std::byte>();
}

inline bool is_tuple(const Type& type) { return type.internals.is_tuple; }

inline bool has_named_members(const Type& type) { return type.kind == Kind::record && !is_tuple(type); }

inline const Type& key_type(const Type& keyed) {
    return keyed.kind == Kind::map ? *keyed.element->members.front().type : *keyed.element;
}

inline bool has_pointer_keys(const Type& type) { return is_keyed(type) && key_type(type).internals.holds_pointers; }

/// Whether a member goes out to a checkpoint and comes back. Null stands for a whole object, which does.
inline bool is_restored(const Member* member) {
    return member == nullptr || (member->annotations.io.save && member->annotations.io.restore &&
                                 (!member->is_const || member->static_address == nullptr));
}

inline std::string static_name(const Member& member) {
    return member.owner == nullptr ? member.name : member.owner->name() + "::" + member.name;
}

/// Whether a file has a value for a member, whatever its object holds.
bool is_always_written(const Member& member);

/// Whether a list of former names has this one.
bool was_named(std::string_view former_names, std::string_view name);

/// Stands in for `std::stable_sort`, which draws a warning from clang 19 with libstdc++ 12.
template <class T, class IsBefore>
void sort_stably(std::vector<T>& items, IsBefore is_before) {
    if (std::is_sorted(items.begin(), items.end(), is_before)) {
        return;
    }
    std::vector<T> merged(items.size());
    for (std::size_t run = 1; run < items.size(); run *= 2, items.swap(merged)) {
        const auto at = [&](std::size_t index) { return items.data() + std::min(index, items.size()); };
        for (std::size_t start = 0; start < items.size(); start += 2 * run) {
            std::merge(at(start), at(start + run), at(start + run), at(start + (2 * run)), &merged[start], is_before);
        }
    }
}

/// How many values with parts lie inside one another in a new value of this type, itself included.
std::size_t levels_of(const Type& type);
/// Throws Error if a value of so many levels, so many steps into its object, would nest too deeply.
void check_nesting(std::size_t steps, std::size_t levels);

/// Fills in a vector whose `element` is set and that has no thunks of its own.
void describe_vector(Type& type, const VectorElement& element);
void destroy_vector(const VectorElement& element, void* vector);

/// A name as `std::type_info` gives it, made readable and squeezed.
std::string readable_name(const char* name);

/// Every descriptor that is complete.
std::vector<const Type*> finished_types();
/// For the tables of an export, while they run.
void add_name(std::string_view name, const Type& type);
Member& add_variable();
/// The names that exports have given to types. Former ones come last.
std::vector<std::pair<std::string_view, const Type*>> exported_names();
/// A global manager may have asked for `Dictionary::exported` before an export was listed.
void update_exported_dictionary();
/// The variables, and the static members of all exported classes but for constant numbers.
std::vector<const Member*> exported_statics();
/// The variable with a name such as `sim::steel`, or null.
const Member* exported_variable(std::string_view name);
const std::vector<Unsaved>& unsaved_variables();
/// The class with this `std::type_info`, or null.
const Type* exported_class(const void* type_info);

/// Fills in a record's subobjects and fields.
void flatten(Type& type);
/// Fills in its tagged members, once its bases have been flattened too.
void list_tagged_members(Type& type);
/// Whether a class has more room between or after its registered members than their alignments call for.
bool has_unexplained_gap(const Type& type);
/// Drops the spaces that C++ does not need, and a leading `::`.
std::string squeeze(std::string_view name);

/// Finds the static members that go with objects of given types, each once.
class HeldStatics {
public:
    /// Those that `type` adds, by name.
    std::vector<const Member*> add(const Type& type);

private:
    std::unordered_set<const Type*> seen_;
    const Type* last_ = nullptr;
};

/// Why a value of this type cannot be saved, and the remedy.
const char* why_opaque(const Type& type);

} // namespace cxxray::detail

#endif
