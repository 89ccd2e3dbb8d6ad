// The values inside a value, their order, and the walk over them.
#include "../text/floats.hpp"
#include "values.hpp"

namespace cxxray {
namespace detail {
namespace {

template <class T>
int three_way(const T& left, const T& right) {
    return static_cast<int>(right < left) - static_cast<int>(left < right);
}

/// Negative infinity, then the finite values at 0, positive infinity and NaN.
int float_rank(const Type& type, const Scalar& value) {
    switch (class_of(type, value)) {
    case FloatClass::finite: break;
    case FloatClass::infinite: return has_sign(type, value) ? -1 : 1;
    case FloatClass::nan: return 2;
    }
    return 0;
}

int compare_numbers(const Ref& left, const Ref& right) {
    const Type& type = left.type();
    if (type.kind == Kind::floating) {
        const Scalar first = RefAccess::load(left);
        const Scalar second = RefAccess::load(right);
        const int rank = float_rank(type, first);
        const int by_rank = three_way(rank, float_rank(type, second));
        return by_rank != 0 || rank != 0 ? by_rank
                                         : three_way(to_long_double(type, first), to_long_double(type, second));
    }
    const Wide first = to_wide(type, RefAccess::load(left));
    const Wide second = to_wide(type, RefAccess::load(right));
    const int by_sign = three_way(!is_negative(type, first), !is_negative(type, second));
    return by_sign != 0 ? by_sign : three_way(first, second);
}

int compare_children(const Ref& left, const Ref& right, PointerOrder* pointers) {
    const Children first = RefAccess::ordered(left, pointers);
    const Children second = RefAccess::ordered(right, pointers);
    for (std::size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
        const Ref one = first[index];
        const Ref other = second[index];
        int order = three_way(!one, !other);
        if (one && other && one.annotations().io.save) {
            order = compare_values(one, other, pointers);
        }
        if (order != 0) {
            return order;
        }
    }
    return three_way(first.size(), second.size());
}

/// The order of equivalent keys is part of a multiset's state, unless addresses decided it.
bool keeps_its_order(const Type& type) {
    const ContainerOperations& operations = type.internals.container;
    return operations.allows_equal_keys && operations.is_sorted &&
           !(operations.has_standard_comparator && has_pointer_keys(type));
}

template <class Key, class KeyAt>
void sort_by(const Type& keyed, std::vector<void*>& elements, KeyAt key_at) {
    const auto locate = keyed.kind == Kind::map ? keyed.element->members.front().placement.locate : nullptr;
    std::vector<std::pair<Key, void*>> keys;
    keys.reserve(elements.size());
    for (void* element : elements) {
        keys.emplace_back(key_at(locate == nullptr ? element : locate(element)), element);
    }
    const auto is_before = [](const auto& left, const auto& right) { return left.first < right.first; };
    if (!std::is_sorted(keys.begin(), keys.end(), is_before)) {
        std::sort(keys.begin(), keys.end(), is_before);
        std::transform(keys.begin(), keys.end(), elements.begin(), [](const auto& key) { return key.second; });
    }
}

/// Strings and integers are most keys, and need no Ref to be compared. Returns false for any other.
bool sort_by_plain_keys(const Type& keyed, std::vector<void*>& elements) {
    const Type& key = key_type(keyed);
    if (key.kind == Kind::string) {
        sort_by<std::string_view>(keyed, elements,
                                  [](const void* it) -> std::string_view { return object_at<std::string>(it); });
        return true;
    }
    if (key.kind != Kind::integer || key.size > sizeof(std::uint64_t)) {
        return false;
    }
    sort_by<std::uint64_t>(keyed, elements, [&](const void* it) {
        Scalar scalar;
        std::memcpy(scalar.bytes.data(), it, key.size);
        return static_cast<std::uint64_t>(to_wide(key, scalar)) + (key.is_signed ? std::uint64_t{1} << 63U : 0);
    });
    return true;
}

void walk_value(const Ref& value, Visitor& visitor, std::string& path) {
    if (!is_composite(value.type())) {
        visitor.visit(value, path);
        return;
    }
    if (!visitor.enter(value, path)) {
        return;
    }
    const Children children(value);
    const std::size_t length = path.size();
    for (std::size_t index = 0; index < children.size(); ++index) {
        if (const Ref child = children[index]) {
            children.append_step(path, index);
            walk_value(child, visitor, path);
            path.resize(length);
        }
    }
    visitor.leave(value, path);
}

} // namespace

int compare_values(const Ref& left, const Ref& right, PointerOrder* pointers) {
    switch (left.type().kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration: return compare_numbers(left, right);
    case Kind::string: return object_at<std::string>(left.address()).compare(object_at<std::string>(right.address()));
    case Kind::pointer: return pointers == nullptr ? 0 : pointers->compare(left, right);
    case Kind::array:
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
    case Kind::variant:
    case Kind::record: return compare_children(left, right, pointers);
    case Kind::adapted: return compare_values(PlainValue(left).ref(), PlainValue(right).ref(), pointers);
    case Kind::opaque:
    case Kind::iterator:
    case Kind::atomic: break;
    }
    return 0;
}

Ref RefAccess::field(const Ref& record, std::size_t index) {
    const Field& field = record.type().fields[index];
    const Member& member = *field.member;
    void* owner = record.type().subobject_address(record.address_, field.subobject);
    Ref value = record;
    value.type_ = &unwrap(*member.type);
    ++value.depth_;
    value.is_read_only_ =
        record.is_read_only_ || member.is_const || member.annotations.is_read_only || !member.annotations.io.set;
    if (member.placement.locate != nullptr) {
        // The parts of a pair or tuple go by the annotations of the member that holds it.
        value.address_ = member.placement.locate(owner);
        return value;
    }
    value.member_ = &member;
    value.owner_ = owner;
    value.address_ = static_cast<char*>(owner) + member.offset;
    if (member.bit_width != 0) {
        value.bits_ = &member.placement.bits;
        value.bit_position_ = member.placement.bit_offset;
    }
    return value;
}

Children RefAccess::stored(const Ref& parent) { return {parent, Children::AsStored{}}; }

Children RefAccess::ordered(const Ref& parent, PointerOrder* pointers) {
    Children children = stored(parent);
    children.sort(pointers);
    return children;
}

Children RefAccess::with_elements(const Ref& parent, std::vector<void*> elements) {
    Children children = stored(parent);
    children.size_ = elements.size();
    children.scattered_ = std::move(elements);
    return children;
}

} // namespace detail

Children::Children(const Ref& parent) : Children(parent, AsStored{}) { sort(nullptr); }

Children::Children(const Ref& parent, AsStored /*tag*/) : parent_(parent) {
    if (parent.depth_ >= max_nesting) {
        throw Error("values are nested more than " + std::to_string(max_nesting) + " deep");
    }
    const Type& type = parent.type();
    const detail::ContainerOperations& operations = type.internals.container;
    switch (type.kind) {
    case Kind::record: size_ = type.fields.size(); break;
    case Kind::variant: size_ = type.alternatives.size(); break;
    case Kind::array:
        size_ = type.length;
        first_ = static_cast<char*>(parent.address_);
        break;
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
        if (operations.list != nullptr) {
            operations.list(parent.address_, scattered_);
            size_ = scattered_.size();
        } else {
            size_ = operations.size(parent.address_);
            first_ = size_ > 0 && operations.data != nullptr ? static_cast<char*>(operations.data(parent.address_))
                                                             : nullptr;
        }
        break;
    case Kind::opaque:
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration:
    case Kind::string:
    case Kind::pointer:
    case Kind::iterator:
    case Kind::adapted:
    case Kind::atomic: break;
    }
}

void Children::sort(detail::PointerOrder* pointers) {
    const Type& type = parent_.type();
    if (!detail::is_keyed(type) || detail::keeps_its_order(type) ||
        (pointers == nullptr && detail::has_pointer_keys(type))) {
        return;
    }
    if (!type.internals.container.allows_equal_keys && detail::sort_by_plain_keys(type, scattered_)) {
        return;
    }
    // A map's entries compare by key first, and only an unordered multimap gets as far as the values.
    const auto is_before = [&](void* left, void* right) {
        return detail::compare_values(element(*type.element, left), element(*type.element, right), pointers) < 0;
    };
    detail::sort_stably(scattered_, is_before);
}

Ref Children::element(const Type& type, void* address) const {
    Ref value = parent_;
    value.type_ = &detail::unwrap(type);
    value.address_ = address;
    value.is_read_only_ = parent_.is_read_only_ || parent_.type().kind == Kind::set;
    ++value.depth_;
    return value;
}

Ref Children::operator[](std::size_t index) const {
    const Type& type = parent_.type();
    if (first_ != nullptr) {
        return element(*type.element, first_ + (index * type.element->size));
    }
    if (type.kind == Kind::record) {
        const Ref value = detail::RefAccess::field(parent_, index);
        return detail::is_alive(parent_, value) ? value : Ref();
    }
    if (type.kind == Kind::variant) {
        const detail::VariantOperations& operations = type.internals.variant;
        const bool is_alive = operations.index(parent_.address_) == index;
        return is_alive ? element(*type.alternatives[index], operations.value(parent_.address_)) : Ref();
    }
    if (type.internals.container.bits.get == nullptr) {
        return element(*type.element, scattered_[index]);
    }
    Ref bit = element(*type.element, parent_.address_);
    bit.bits_ = &type.internals.container.bits;
    bit.bit_position_ = index;
    return bit;
}

void Children::append_step(std::string& path, std::size_t index) const {
    const Type& type = parent_.type();
    if (detail::has_named_members(type)) {
        if (!path.empty()) {
            path += '.';
        }
        path += type.fields[index].name;
    } else {
        detail::append_index(path, index);
    }
}

void walk(const Ref& value, Visitor& visitor, std::string path) { detail::walk_value(value, visitor, path); }

} // namespace cxxray
