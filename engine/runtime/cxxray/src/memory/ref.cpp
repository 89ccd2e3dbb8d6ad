// Paths, and reading and setting through a Ref.
#include "../text/floats.hpp"
#include "../text/scanner.hpp"
#include "values.hpp"

#include <charconv>

namespace cxxray {
namespace detail {
namespace {

void require_kind(bool is_right, const Ref& value, const char* wanted) {
    if (!is_right) {
        throw Error("a value of type " + value.type().name() + " is not " + wanted);
    }
}

void require_writable(const Ref& value) {
    if (value.is_read_only()) {
        throw Error("this value is read-only");
    }
}

Ref require_alive(const Ref& value) {
    if (!value) {
        throw Error("the variant or union holds another of its members");
    }
    return value;
}

Ref dereference(const Ref& pointer, const Manager* manager) {
    const Ref target = pointer.target();
    if (!target) {
        throw Error("the pointer is null");
    }
    return manager == nullptr ? target : manager->most_derived(target);
}

Ref member_step(const Ref& record, std::string_view name) {
    const Type& type = record.type();
    if (const auto index = type.kind == Kind::record ? type.find_field(name) : std::nullopt) {
        return require_alive(RefAccess::stored(record)[*index]);
    }
    if (const Member* member = type.find_static(name)) {
        return RefAccess::static_member(*member);
    }
    if (const auto index = type.find_subobject(name)) {
        return {*type.subobjects[*index].type, type.subobject_address(record.address(), *index)};
    }
    throw Error(type.name() + " has no member " + excerpt(name) + ", or it is ambiguous");
}

Ref key_step(const Ref& map, const std::string& key) {
    require_kind(map.type().kind == Kind::map && key_type(map.type()).kind == Kind::string, map,
                 "a map with string keys");
    const Children entries = RefAccess::stored(map);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (object_at<std::string>(RefAccess::field(entries[index], 0).address()) == key) {
            return RefAccess::field(entries[index], 1);
        }
    }
    throw Error("the map has no key " + excerpt(key));
}

Ref pointer_step(const Ref& pointer, std::size_t index, const Manager* manager) {
    const Ref first = dereference(pointer, manager);
    const Type& element = *pointer.type().element;
    auto* const start = static_cast<char*>(pointer_value(pointer));
    std::size_t length = pointer_length(pointer).value_or(1);
    const Allocation* array = manager == nullptr ? nullptr : manager->containing(start);
    if (array != nullptr && array->type->kind == Kind::array && *array->type->element == element) {
        length =
            array->type->length - (static_cast<std::size_t>(start - static_cast<char*>(array->address)) / element.size);
    }
    if (index >= length) {
        throw Error("index " + std::to_string(index) + " is beyond the " + std::to_string(length) +
                    " that the pointer is known to lead to");
    }
    return index == 0 ? first : Ref(element, start + (index * element.size));
}

} // namespace

Ref follow_steps(Ref value, Scanner& scanner, const Manager* manager) {
    for (;;) {
        if (scanner.take('.') || scanner.take("->")) {
            value =
                member_step(value.type().kind == Kind::pointer ? dereference(value, manager) : value, scanner.name());
        } else if (scanner.take('[')) {
            if (scanner.peek() == '"') {
                value = key_step(value, scanner.string());
            } else {
                const std::size_t index = scanner.count();
                value = value.type().kind == Kind::pointer ? pointer_step(value, index, manager) : value[index];
            }
            scanner.expect(']');
        } else {
            return value;
        }
    }
}

Ref RefAccess::static_member(const Member& member, void* address) {
    Ref value(*member.type, address);
    value.member_ = &member;
    value.is_read_only_ = member.is_const || member.annotations.is_read_only || !member.annotations.io.set;
    return value;
}

Ref RefAccess::owner(const Ref& value) {
    return value.owner_ == nullptr ? Ref() : Ref(*value.member_->owner, value.owner_);
}

NumberSlot RefAccess::slot(const Ref& number) {
    return {number.type_, number.member_ == nullptr ? 0 : number.member_->bit_width, number.units()};
}

Scalar RefAccess::load(const Ref& number) {
    const Type& type = number.type();
    if (number.bits_ == nullptr) {
        Scalar scalar;
        std::memcpy(scalar.bytes.data(), number.address_, type.size);
        return scalar;
    }
    const unsigned width = std::min(slot(number).bit_width, 64U);
    Wide value = number.bits_->get(number.address_, number.bit_position_, width);
    if (type.is_signed && width > 0 && ((value >> (width - 1)) & 1U) != 0) {
        value |= ~Wide{0} << (width - 1);
    }
    return from_wide(type, value);
}

void RefAccess::store(const Ref& number, const Scalar& value) {
    if (number.bits_ == nullptr) {
        update_bytes(number.address_, value.bytes.data(), number.type().size);
    } else {
        const auto bits = static_cast<std::uint64_t>(to_wide(number.type(), value));
        number.bits_->set(number.address_, number.bit_position_, std::min(slot(number).bit_width, 64U), bits);
    }
}

} // namespace detail

Ref::Ref(const Type& type, void* address) : type_(&detail::unwrap(type)), address_(address) {}

const Annotations& Ref::annotations() const {
    static constexpr Annotations none;
    return member_ == nullptr ? none : member_->annotations;
}

Ref Ref::operator[](std::string_view path) const {
    detail::Scanner scanner(path);
    try {
        const Ref start = scanner.at_name() ? detail::member_step(*this, scanner.name()) : *this;
        const Ref value = detail::follow_steps(start, scanner, nullptr);
        if (!scanner.at_end()) {
            scanner.fail_expecting("'.', '->' or '['");
        }
        return value;
    } catch (const Error& error) {
        throw Error(error.cause(), std::string(path));
    }
}

Ref Ref::operator[](std::size_t index) const {
    if (type_->kind == Kind::pointer) {
        return detail::pointer_step(*this, index, nullptr);
    }
    const bool is_indexed = detail::is_composite(*type_) && (type_->kind != Kind::record || detail::is_tuple(*type_));
    detail::require_kind(is_indexed, *this, "an array or container");
    const Children children(*this);
    if (index >= children.size()) {
        throw Error("index " + std::to_string(index) + " is beyond the " + std::to_string(children.size()) +
                    " elements");
    }
    return detail::require_alive(children[index]);
}

std::size_t Ref::size() const {
    detail::require_kind(type_->kind == Kind::array || detail::is_container(*type_), *this, "an array or container");
    return type_->kind == Kind::array ? type_->length : type_->internals.container.size(address_);
}

Ref Ref::target() const {
    detail::require_kind(type_->kind == Kind::pointer, *this, "a pointer");
    void* address = detail::pointer_value(*this);
    if (address == nullptr) {
        return {};
    }
    Ref value = Ref(*type_->element, address).most_derived();
    value.is_read_only_ = type_->internals.points_to_const && !detail::is_smart_pointer(*type_);
    return value;
}

Ref Ref::most_derived() const {
    const Ref complete = detail::complete_object(*this);
    return complete ? complete : *this;
}

void* Ref::as(const Type& type) const {
    if (*type_ == detail::unwrap(type)) {
        return address();
    }
    for (std::size_t index = 0; index < type_->subobjects.size(); ++index) {
        const Subobject& subobject = type_->subobjects[index];
        if (*subobject.type == type && !subobject.is_repeated) {
            return type_->subobject_address(address_, index);
        }
    }
    return nullptr;
}

void* Ref::require(const Type& type) const {
    void* value = as(type);
    detail::require_kind(value != nullptr, *this, ("of type " + type.name()).c_str());
    return value;
}

bool Ref::is_floating() const { return detail::plain_of(*type_).kind == Kind::floating; }

std::int64_t Ref::integer() const {
    if (type_->kind == Kind::adapted) {
        return PlainValue(*this).ref().integer();
    }
    detail::require_kind(detail::is_number(*type_), *this, "a number");
    return static_cast<std::int64_t>(detail::to_wide(*type_, detail::RefAccess::load(*this)));
}

long double Ref::number() const {
    if (type_->kind == Kind::adapted) {
        return PlainValue(*this).ref().number();
    }
    detail::require_kind(detail::is_number(*type_), *this, "a number");
    return detail::to_long_double(*type_, detail::RefAccess::load(*this));
}

void Ref::set_number(long double value) const { set_text(Ref(type_of<long double>(), &value).text()); }

void Ref::set(std::string_view value) const {
    detail::require_writable(*this);
    if (type_->kind == Kind::adapted) {
        detail::change_plain(*this, [&](const Ref& plain) { plain.set(value); });
        return;
    }
    if (type_->kind == Kind::string) {
        detail::object_at<std::string>(address_) = value;
        return;
    }
    detail::require_kind(type_->kind == Kind::array && detail::is_char(*type_->element), *this, "a string");
    if (value.size() >= type_->length) {
        throw Error("a string of " + std::to_string(value.size()) + " bytes does not fit in " + type_->name());
    }
    std::string(value).append(type_->length - value.size(), '\0').copy(static_cast<char*>(address_), type_->length);
}

std::string Ref::text() const {
    std::string text;
    if (type_->kind == Kind::adapted) {
        text = PlainValue(*this).ref().text();
    } else if (type_->kind == Kind::string) {
        detail::append_quoted(text, detail::object_at<std::string>(address_));
    } else if (type_->kind == Kind::pointer) {
        std::array<char, 16> digits{};
        const auto value = reinterpret_cast<std::uintptr_t>(detail::pointer_value(*this));
        char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr;
        text = value == 0 ? "NULL" : "0x" + std::string(digits.data(), end);
    } else {
        detail::require_kind(detail::is_number(*type_), *this, "a number, string or pointer");
        const detail::ExactArithmetic exact;
        detail::append_number(text, *type_, detail::RefAccess::load(*this));
    }
    return text;
}

void Ref::set_text(std::string_view text, std::string_view units) const {
    detail::require_writable(*this);
    if (type_->kind == Kind::adapted) {
        detail::change_plain(*this, [&](const Ref& plain) { plain.set_text(text, units); });
        return;
    }
    detail::Scanner scanner(text);
    const bool is_string = !detail::is_number(*type_);
    const std::string token = is_string ? scanner.string() : std::string(scanner.scalar());
    if (!scanner.at_end()) {
        scanner.fail_expecting("the end of the value");
    }
    if (is_string) {
        set(token);
        return;
    }
    const detail::ExactArithmetic exact;
    const detail::ParsedNumber parsed = detail::parse_number(token, units, detail::RefAccess::slot(*this));
    if (parsed.was_truncated) {
        throw Error("a value of type " + type_->name() + " cannot have a fraction");
    }
    detail::RefAccess::store(*this, parsed.value);
}

} // namespace cxxray
