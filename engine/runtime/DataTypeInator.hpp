// ICG2's type dictionary, as a thin layer over cxxray::Dictionary.
#ifndef CXXRAY_DATA_TYPE_INATOR_HPP
#define CXXRAY_DATA_TYPE_INATOR_HPP

#include "cxxray.hpp"

// These names are common in users' code, so only MemoryManagement/AllocInfo.hpp makes them global.
namespace cxxray::icg2 {

class DataType;

/// `DataType::accept` calls the function for the type's kind.
class DataTypeVisitor {
public:
    virtual ~DataTypeVisitor() = default;

    using Node = std::shared_ptr<const DataType>;
    // NOLINTBEGIN(performance-unnecessary-value-param): ICG2's visitors override these as they are.
    virtual bool visitPrimitiveDataType(Node /*node*/) { return false; }
    virtual bool visitEnumeratedType(Node /*node*/) { return false; }
    virtual bool visitStringType(Node /*node*/) { return false; }
    virtual bool visitPointerType(Node /*node*/) { return false; }
    virtual bool visitArrayType(Node /*node*/) { return false; }
    virtual bool visitSequenceType(Node /*node*/) { return false; }
    virtual bool visitCompositeType(Node /*node*/) { return false; }
    // NOLINTEND(performance-unnecessary-value-param)
};

class DataType {
public:
    explicit DataType(const Type& type) : type_(&type) {}

    const Type& type() const { return *type_; }
    std::size_t getSize() const { return type_->size; }
    std::string getTypeSpecName() const { return type_->name(); }
    std::string makeDeclaration(const std::string& name) const { return type_->declaration(name); }
    /// The name, and for a class its members.
    std::string toString() const;
    /// An array of `count` new values, or null if the type cannot be created.
    void* createInstance(std::size_t count) const;
    void deleteInstance(void* instance) const;
    bool accept(DataTypeVisitor* visitor) const;

private:
    const Type* type_;
};

} // namespace cxxray::icg2

class DataTypeInator {
public:
    /// Null if the type is unknown.
    std::shared_ptr<const cxxray::icg2::DataType> resolve(const std::string& name) const;
    /// Takes ownership of `type`.
    void addToDictionary(const std::string& name, cxxray::icg2::DataType* type);
    void addTypeDef(const std::string& alias, const std::string& real_name);
    /// Whether every typedef names a known type.
    bool validateDictionary();

    cxxray::Dictionary& dictionary() { return dictionary_; }

private:
    cxxray::Dictionary dictionary_;
    /// Typedefs whose real names are not known yet.
    std::map<std::string, std::string> waiting_;
};

/// Adds the types of every `io_` header in the program.
void populate_type_dictionary(DataTypeInator* dictionary);

#endif
