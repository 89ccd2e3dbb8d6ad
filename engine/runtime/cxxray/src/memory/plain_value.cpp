// Values that are saved as others, and the adapter of pointers to functions.
#include "../../registration.hpp"
#include "../text/scanner.hpp"
#include "values.hpp"

namespace cxxray {
namespace detail {
namespace {

using AnyFunction = void (*)();

template <class Convert>
auto with_adapter_errors(const Type& type, Convert convert) {
    try {
        return convert(type.internals.adaptation);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        throw Error("the adapter of " + type.name() + " says: " + error.what());
    }
}

void* saved_form(const Ref& adapted) {
    if (adapted.type().kind != Kind::adapted) {
        throw Error("a value of type " + adapted.type().name() + " has no adapter");
    }
    return with_adapter_errors(adapted.type(),
                               [&](const Adaptation& it) { return it.save(adapted.type(), adapted.address()); });
}

void* save_function(const Type& type, const void* pointer) {
    const auto name = function_name(type, pointer);
    if (!name) {
        throw Error(std::string(unknown_function));
    }
    return new std::string(*name);
}

void restore_function(const Type& type, void* pointer, const void* plain) {
    const auto& name = object_at<std::string>(plain);
    const auto& functions = *type.internals.adaptation.functions;
    const auto found =
        std::find_if(functions.begin(), functions.end(), [&](const auto& it) { return it.first == name; });
    if (found == functions.end() && !name.empty()) {
        throw Error("this program has no function " + excerpt(name) + " that a " + type.name() + " can lead to");
    }
    const AnyFunction function = name.empty() ? nullptr : found->second;
    std::memcpy(pointer, static_cast<const void*>(&function), sizeof function);
}

} // namespace

std::optional<std::string_view> function_name(const Type& type, const void* pointer) {
    AnyFunction function = nullptr;
    std::memcpy(static_cast<void*>(&function), pointer, sizeof function);
    for (const auto& [name, known] : *type.internals.adaptation.functions) {
        if (known == function) {
            return name;
        }
    }
    return function == nullptr ? std::optional<std::string_view>("") : std::nullopt;
}

} // namespace detail

void registration::name_functions(Type& type) {
    detail::Adaptation& adaptation = type.internals.adaptation;
    set_plain<std::string>(adaptation);
    adaptation.save = detail::save_function;
    adaptation.restore = detail::restore_function;
    adaptation.functions.emplace();
}

PlainValue::PlainValue(const Ref& adapted, void* plain)
    : owner_(plain, adapted.type().internals.adaptation.dispose), plain_(adapted) {
    plain_.type_ = &detail::unwrap(*adapted.type().internals.adaptation.plain);
    plain_.address_ = plain;
}

PlainValue::PlainValue(const Ref& adapted) : PlainValue(adapted, detail::saved_form(adapted)) {}

PlainValue PlainValue::for_restore(const Ref& adapted) {
    try {
        if (detail::is_composite(detail::plain_of(adapted.type()))) {
            return PlainValue(adapted);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the file may well mend what cannot be saved.
    }
    return {adapted, adapted.type().internals.adaptation.make_blank()};
}

void PlainValue::store(const Ref& adapted) const {
    detail::with_adapter_errors(adapted.type(), [&](const detail::Adaptation& it) {
        it.restore(adapted.type(), adapted.address(), plain_.address());
    });
}

} // namespace cxxray
