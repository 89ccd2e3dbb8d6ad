// ICG2's type dictionary.
#include "../../../DataTypeInator.hpp"
#include "../memory/address_map.hpp"

namespace cxxray::icg2 {

std::string DataType::toString() const {
    std::string text = type_->name();
    if (type_->kind == Kind::record) {
        text += " {\n";
        for (const Field& field : type_->fields) {
            text += "    " + field.member->type->declaration(field.name) + ";\n";
        }
        text += "}";
    }
    return text;
}

void* DataType::createInstance(std::size_t count) const {
    const Type& array = array_of(*type_, count);
    return detail::can_make_on_heap(array) ? detail::make_on_heap(array) : nullptr;
}

void DataType::deleteInstance(void* instance) const { detail::delete_from_heap(array_of(*type_, 1), instance); }

Node DataType::node() const {
    switch (detail::unwrap(*type_).kind) {
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional: return Node::sequence;
    case Kind::enumeration: return Node::enumerated;
    case Kind::string: return Node::string;
    case Kind::pointer:
    case Kind::iterator: return Node::pointer;
    case Kind::array: return Node::array;
    case Kind::record:
    case Kind::variant: return Node::composite;
    case Kind::opaque:
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::adapted:
    case Kind::atomic: break;
    }
    return Node::primitive;
}

void clear_value(const Ref& value) { detail::clear(value); }

bool resize_sequence(const Ref& sequence, std::size_t size) {
    const Type& type = sequence.type();
    if (!detail::is_container(type) || (detail::is_keyed(type) && size > 0)) {
        return false;
    }
    const detail::ContainerOperations& operations = type.internals.container;
    const bool can_grow = operations.makes_its_elements || type.element->can_create();
    if (size > operations.capacity || (size > sequence.size() && !can_grow)) {
        return false;
    }
    operations.resize(sequence.address(), size);
    return sequence.size() == size;
}

std::optional<std::string> steps_to(const Ref& outer, const void* address, const Type& type) {
    // The first step has a dot only if something comes before it.
    std::string path = "@";
    const bool is_found = detail::find_inside(outer, {address, &detail::unwrap(type)}, &path).has_value();
    return is_found ? std::optional(path.substr(1)) : std::nullopt;
}

} // namespace cxxray::icg2

std::shared_ptr<const cxxray::icg2::DataType> DataTypeInator::resolve(const std::string& name) const {
    const cxxray::Type* type = dictionary_.find(name);
    return type == nullptr ? nullptr : std::make_shared<const cxxray::icg2::DataType>(*type);
}

void DataTypeInator::addToDictionary(const std::string& name, cxxray::icg2::DataType* type) {
    dictionary_.add(name, std::unique_ptr<cxxray::icg2::DataType>(type)->type());
    validateDictionary();
}

void DataTypeInator::addTypeDef(const std::string& alias, const std::string& real_name) {
    waiting_[alias] = real_name;
    validateDictionary();
}

bool DataTypeInator::validateDictionary() {
    for (auto entry = waiting_.begin(); entry != waiting_.end();) {
        if (const cxxray::Type* type = dictionary_.find(entry->second)) {
            dictionary_.add(entry->first, *type);
            waiting_.erase(entry);
            entry = waiting_.begin();
        } else {
            ++entry;
        }
    }
    return waiting_.empty();
}

void populate_type_dictionary(DataTypeInator* dictionary) {
    dictionary->dictionary().add_exports();
    dictionary->validateDictionary();
}
