#include "faults.hpp"

namespace cxxray::detail {
namespace {

std::string_view array_sign(const Ref& pointer) {
    return pointer.member() == nullptr ? std::string_view() : pointer.member()->placement.array_sign;
}

/// Whether the integer that is named like a text's count agrees with the text.
bool ends_by_its_count(const Ref& pointer) {
    const Ref owner = array_sign(pointer).empty() ? Ref() : RefAccess::owner(pointer);
    const auto count = owner ? owner.type().find_field(pointer.member()->placement.count) : std::nullopt;
    const std::size_t size = std::strlen(static_cast<const char*>(pointer_value(pointer))) + 1;
    return !count || RefAccess::field(owner, *count).get<long double>() <= static_cast<long double>(size);
}

/// Such as "add the side-file line `Car::wheels // [Length(4)]`".
std::string line_for(std::string_view name, std::string_view annotation) {
    return "add the side-file line `" + std::string(name) + " // " + std::string(annotation) + "`";
}

std::string line_for(const Ref& value, std::string_view annotation) {
    if (value.member() == nullptr) {
        return "make it a member with the annotation " + std::string(annotation);
    }
    return line_for(static_name(*value.member()), annotation);
}

std::string or_leave_out(const Ref& value) { return ", or to leave it out " + line_for(value, "**"); }

std::string explain_length(const Ref& pointer) {
    const std::string_view sign = array_sign(pointer);
    if (sign.empty()) {
        return "nothing says how many values it leads to; for one, " + line_for(pointer, "[Length(1)]");
    }
    const std::string length = "[Length(" + std::string(pointer.member()->placement.count) + ")]";
    return "it seems to lead to an array, since " + std::string(sign) + "; " + line_for(pointer, length);
}

std::string explain_stray(const Ref& pointer, AddressMap& map) {
    const Type& type = pointer.type();
    if (type.kind == Kind::iterator) {
        return "the iterator belongs to no managed container; make it lead into one" + or_leave_out(pointer);
    }
    const void* address = pointer_value(pointer);
    const std::string pointee = type.element->name();
    if (map.locate({address, type.element, Match::innermost}, nullptr)) {
        return "the pointer leads into managed memory, but no " + pointee + " is there; make it null" +
               or_leave_out(pointer);
    }
    const Area area = map.area_of(address);
    if (area == Area::unreadable || number_of(address) % type.element->alignment != 0) {
        return "the pointer is not valid; make it null" + or_leave_out(pointer);
    }
    if (!may_be_heap(area)) {
        return std::string("the pointer leads outside managed memory, to ") +
               (area == Area::stack ? "the stack" : "a variable that the exported headers do not declare") +
               "; register that " + pointee + " with Manager::add" + or_leave_out(pointer);
    }
    if (type.internals.smart_pointer.is_array) {
        return "the length of this array is unknown; " + line_for(pointer, "[Length(COUNT)]");
    }
    if (is_smart_pointer(type)) {
        return "the class of the " + pointee + " that it owns is unknown; export that class, and compile with RTTI";
    }
    if (type.element->kind == Kind::opaque) {
        return "the pointer leads outside managed memory, to a value of no known type; register that with "
               "Manager::add" +
               or_leave_out(pointer);
    }
    return "the pointer leads outside managed memory; export the class of that " + pointee +
           " and call adopt_reachable" + or_leave_out(pointer);
}

void examine_unsaved(const Unsaved& unsaved, const Ref& holder, const void* start, std::vector<Fault>& faults) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a variable's offset is its address.
    const auto* value = reinterpret_cast<const void*>(number_of(start) + unsaved.offset);
    if (unsaved.is_vacant == nullptr || !unsaved.is_vacant(value)) {
        faults.push_back({Flaw::unsaved, holder, &unsaved});
    }
}

} // namespace

void examine(const Ref& value, std::vector<Fault>& faults) {
    const Type& type = value.type();
    if (type.kind == Kind::adapted) {
        const Adaptation& adaptation = type.internals.adaptation;
        if (adaptation.functions && !function_name(type, value.address())) {
            faults.push_back({Flaw::unknown_function, value});
        } else if (!adaptation.functions && adaptation.plain->kind != Kind::adapted) {
            faults.push_back({Flaw::unplain, value});
        }
    } else if (type.internals.container.has_order_with_state) {
        faults.push_back({Flaw::order_with_state, value});
    } else if (type.kind == Kind::record) {
        for (std::size_t index = 0; index < type.subobjects.size(); ++index) {
            for (const Unsaved& unsaved : type.subobjects[index].type->internals.unsaved) {
                examine_unsaved(unsaved, value, type.subobject_address(value.address(), index), faults);
            }
        }
    }
}

void examine_variables(std::vector<Fault>& faults) {
    for (const Unsaved& unsaved : unsaved_variables()) {
        examine_unsaved(unsaved, {}, nullptr, faults);
    }
}

std::optional<Flaw> flaw_of_link(const Ref& link, const Location& target) {
    const Object& object = *target.object;
    const Type& type = *object.allocation.type;
    const bool is_whole =
        target.found.value.address() == object.allocation.address && target.found.value.type() == unwrap(type);
    if (object.allocation.storage != Storage::heap) {
        return is_smart_pointer(link.type()) && !is_whole ? std::optional(Flaw::borrowed) : std::nullopt;
    }
    const bool is_raw = link.type().kind == Kind::pointer && link.type().pointer_kind == PointerKind::raw;
    const bool is_guess = is_raw && is_whole && !object.is_owned && !object.is_single && !is_c_array(type);
    const bool may_be_array = is_number(type) || type.kind == Kind::pointer || !array_sign(link).empty();
    return is_guess && may_be_array ? std::optional(Flaw::unknown_length) : std::nullopt;
}

std::optional<Flaw> flaw_of_text(const Ref& pointer, Area area, bool is_kept) {
    if (area == Area::unreadable) {
        return Flaw::stray;
    }
    if (area == Area::read_only || is_kept) {
        return ends_by_its_count(pointer) ? std::nullopt : std::optional(Flaw::unknown_length);
    }
    const bool is_const = pointer.type().internals.points_to_const;
    if (!array_sign(pointer).empty()) {
        return Flaw::unknown_length;
    }
    if (!may_be_heap(area)) {
        return is_const ? std::nullopt : std::optional(Flaw::stray);
    }
    const Allocator allocator = allocator_of(pointer.member());
    const bool is_known = allocator != Allocator::unknown && allocator != Allocator::unowned;
    const bool is_view = is_const && (allocator == Allocator::unowned || area == Area::unknown);
    return is_known || is_view ? std::nullopt : std::optional(Flaw::unknown_owner);
}

std::string explain(const Fault& fault, AddressMap& map) {
    const Ref& value = fault.value;
    switch (fault.flaw) {
    case Flaw::stray: return explain_stray(value, map);
    case Flaw::key_into_keys: return "a key may not point into a set or map whose own keys hold pointers";
    case Flaw::unknown_length: return explain_length(value);
    case Flaw::unknown_owner:
        return "nothing says who frees this text; if it is a string from strdup, " +
               line_for(value, "[Allocator(malloc)]") + ", and if it is a buffer, give it a [Length]";
    case Flaw::borrowed:
        return "a restore cannot make a smart pointer to a part of an object that is not on the heap; use a raw "
               "pointer" +
               or_leave_out(value);
    case Flaw::unsaved:
        return "it cannot be saved: " + std::string(fault.unsaved->cause) + "; " +
               (fault.unsaved->annotation == "**" ? "or to leave it out, " : "") +
               line_for(fault.unsaved->name, fault.unsaved->annotation);
    case Flaw::order_with_state:
        return "its comparator or hash has state; give the container an adapter" + or_leave_out(value);
    case Flaw::unknown_function: return std::string(unknown_function) + "; declare one there" + or_leave_out(value);
    case Flaw::unplain: break;
    }
    return "the adapter of " + value.type().name() + " gives a " + value.type().internals.adaptation.plain->name() +
           ", which holds pointers or members that are not reflected; make it plain values";
}

} // namespace cxxray::detail
