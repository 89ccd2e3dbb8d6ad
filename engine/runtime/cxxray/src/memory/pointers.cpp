// Where a pointer leads, to how many elements, and to what class.
#include "../text/scanner.hpp"
#include "values.hpp"

#include <cmath>

namespace cxxray::detail {
namespace {

/// Evaluates `[Length(...)]`: whole numbers, sibling members, `+ - * / %` and parentheses.
/// It counts in floating point, where a wild member cannot overflow.
class LengthExpression {
public:
    LengthExpression(std::string_view text, const Ref& owner) : scanner_(text), owner_(owner) {}

    long double evaluate() {
        const long double value = sum();
        if (!scanner_.at_end()) {
            scanner_.fail_expecting("the end of the [Length] expression");
        }
        return value;
    }

private:
    long double sum() {
        for (long double value = product();;) {
            if (scanner_.take('+')) {
                value += product();
            } else if (scanner_.take('-')) {
                value -= product();
            } else {
                return value;
            }
        }
    }

    long double product() {
        for (long double value = operand();;) {
            if (scanner_.take('*')) {
                value *= operand();
            } else if (scanner_.take('/')) {
                value = std::trunc(value / divisor());
            } else if (scanner_.take('%')) {
                value = std::fmod(value, divisor());
            } else {
                return value;
            }
        }
    }

    long double divisor() {
        const long double value = operand();
        if (value == 0) {
            throw Error("a [Length] expression divides by zero");
        }
        return value;
    }

    long double operand() {
        if (scanner_.take('(')) {
            const long double value = sum();
            scanner_.expect(')');
            return value;
        }
        if (is_digit(scanner_.peek())) {
            return static_cast<long double>(scanner_.count());
        }
        const std::string_view name = scanner_.name();
        if (!owner_) {
            throw Error("the [Length] of a static member cannot use " + excerpt(name));
        }
        return follow_steps(owner_[name], scanner_, nullptr).get<long double>();
    }

    Scanner scanner_;
    Ref owner_;
};

} // namespace

void* pointer_value(const Ref& pointer) {
    if (const auto get = pointer.type().internals.smart_pointer.get) {
        return get(pointer.address());
    }
    void* value = nullptr;
    std::memcpy(static_cast<void*>(&value), pointer.address(), sizeof value);
    return value;
}

void set_raw_pointer(const Ref& pointer, const void* value) {
    update_bytes(pointer.address(), static_cast<const void*>(&value), sizeof value);
}

std::optional<std::size_t> pointer_length(const Ref& pointer) {
    const std::string_view expression = pointer.annotations().length;
    if (expression.empty()) {
        return std::nullopt;
    }
    const long double length = LengthExpression(expression, RefAccess::owner(pointer)).evaluate();
    if (std::isnan(length) || length < 0 || length > static_cast<long double>(UINT32_MAX)) {
        throw Error("[Length(" + std::string(expression) + ")] of " + static_name(*pointer.member()) +
                    " is negative or too large");
    }
    return static_cast<std::size_t>(length);
}

bool may_be_c_string(const Type& type, const Member* member) {
    return type.kind == Kind::pointer && type.pointer_kind == PointerKind::raw && is_char(*type.element) &&
           (member == nullptr || member->annotations.length.empty());
}

Ref complete_object(const Ref& value) {
    const ClassOperations& operations = value.type().internals.class_operations;
    if (!value.type().is_polymorphic || operations.is_final) {
        return value;
    }
    if (operations.most_derived == nullptr) {
        return {};
    }
    const void* type_info = nullptr;
    void* address = operations.most_derived(value.address(), &type_info);
    const Type* type = exported_class(type_info);
    return type == nullptr ? Ref() : Ref(*type, address);
}

} // namespace cxxray::detail
