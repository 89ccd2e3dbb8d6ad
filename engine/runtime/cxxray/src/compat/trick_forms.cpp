#include "trick_forms.hpp"

#include "../memory/address_map.hpp"
#include "../text/scanner.hpp"

namespace cxxray::detail {
namespace {

/// The element of an array of any rank that is so many from its first.
Place flat_element(Changes& changes, Place place, std::size_t index) {
    const std::size_t size = innermost_elements(place.type()).first->size;
    while (is_c_array(place.type())) {
        const std::size_t row = place.type().element->size / size;
        place = changes.element(place, index / row);
        index %= row;
    }
    return place;
}

bool takes_step(Scanner& scanner) { return scanner.take('.') || scanner.take("->"); }

/// For an array of pointers to a class, Trick goes on to name that class's first member.
bool skip_first_member(Scanner& scanner, const Type& element) {
    const Type* record = element.kind == Kind::pointer ? element.element : nullptr;
    if (record == nullptr || record->fields.empty() || *record->fields.front().member->type == element ||
        !scanner.take('.') || !scanner.take_word(record->fields.front().name)) {
        return false;
    }
    for (std::size_t end = scanner.position();; end = scanner.position()) {
        if (scanner.take('[')) {
            scanner.until(']');
        } else if (takes_step(scanner)) {
            scanner.name();
        } else {
            scanner.move_to(end);
            return true;
        }
    }
}

bool overlaps(const Ref& value, const char* address, std::size_t size) {
    return lies_in(number_of(address), number_of(value.address()), value.type().size) ||
           lies_in(number_of(value.address()), number_of(address), size);
}

} // namespace

bool is_saved_by_trick(const Type& type) {
    const std::string_view stem = type.internals.spelling.stem;
    switch (type.kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration:
    case Kind::string: return true;
    case Kind::pointer: return !is_smart_pointer(type);
    case Kind::array: {
        const Type& element = *innermost_elements(type).first;
        const bool is_container_like =
            is_container(element) || element.kind == Kind::array || element.internals.spelling.stem == "std::pair";
        return (!is_c_array(type) || !is_container_like) && is_saved_by_trick(*type.element);
    }
    case Kind::sequence:
        return stem != "std::forward_list" && !is_wide_string(type) && is_saved_by_trick(*type.element);
    case Kind::set:
    case Kind::map: return type.internals.container.is_sorted && is_saved_by_trick(*type.element);
    case Kind::record:
        return stem == "std::pair"
                   ? is_saved_by_trick(*type.members.front().type) && is_saved_by_trick(*type.members.back().type)
                   : !is_tuple(type);
    case Kind::opaque:
    case Kind::iterator:
    case Kind::optional:
    case Kind::variant:
    case Kind::adapted:
    case Kind::atomic: break;
    }
    return false;
}

std::optional<Place> read_trick_address(Scanner& scanner, Changes& changes, const Type& pointer, const Place& root) {
    const Type& array = root.type();
    const Type& element = *innermost_elements(array).first;
    const std::size_t start = scanner.position();
    if (pointer.kind != Kind::pointer || !is_c_array(array) || array.size == 0 || element != *pointer.element ||
        !scanner.take('[')) {
        scanner.move_to(start);
        return std::nullopt;
    }
    const std::size_t index = scanner.count();
    scanner.expect(']');
    const std::size_t end = scanner.position();
    const bool is_last = std::string_view("[.-+").find(scanner.peek()) == std::string_view::npos;
    scanner.move_to(end);
    const bool is_inside = index < array.size / element.size;
    // Trick counts through all the dimensions with one index.
    if (is_inside && ((is_last && is_c_array(*array.element)) || skip_first_member(scanner, element))) {
        return flat_element(changes, root, index);
    }
    scanner.move_to(start);
    return std::nullopt;
}

bool is_omitted_member(const Ref& object, const char* address, const Type& type) {
    const Type& outer = object.type();
    const std::size_t offset = number_of(address) - number_of(object.address());
    if (type.size == 0 || type.size > outer.size - offset || number_of(address) % type.alignment != 0) {
        return false;
    }
    if (outer.kind == Kind::array) {
        return is_omitted_member(object[offset / outer.element->size], address, type);
    }
    bool omits_state = false;
    for (std::size_t index = 0; index < outer.subobjects.size(); ++index) {
        const Type& part = *outer.subobjects[index].type;
        const std::uintptr_t start = number_of(outer.subobject_address(object.address(), index));
        if (part.is_polymorphic && lies_in(number_of(address), start, sizeof(void*))) {
            return false;
        }
        omits_state = omits_state || part.internals.has_omitted_state;
    }
    for (std::size_t index = 0; index < outer.fields.size(); ++index) {
        const Ref field = RefAccess::field(object, index);
        if (field.address() != nullptr && overlaps(field, address, type.size)) {
            return number_of(field.address()) <= number_of(address) && is_omitted_member(field, address, type);
        }
    }
    return omits_state;
}

} // namespace cxxray::detail
