// ICG2's type dictionary.
#include "../../../DataTypeInator.hpp"
#include "../memory/values.hpp"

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

bool DataType::accept(DataTypeVisitor* visitor) const {
    const auto node = std::make_shared<const DataType>(*this);
    const Type& type = detail::unwrap(*type_);
    switch (type.kind) {
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional: return visitor->visitSequenceType(node);
    case Kind::enumeration: return visitor->visitEnumeratedType(node);
    case Kind::string: return visitor->visitStringType(node);
    case Kind::pointer:
    case Kind::iterator: return visitor->visitPointerType(node);
    case Kind::array: return visitor->visitArrayType(node);
    case Kind::record:
    case Kind::variant: return visitor->visitCompositeType(node);
    case Kind::opaque:
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::atomic: break;
    }
    return visitor->visitPrimitiveDataType(node);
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
