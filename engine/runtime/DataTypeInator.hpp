// ICG2's type dictionary, as a thin layer over cxxray::Dictionary.
#ifndef CXXRAY_DATA_TYPE_INATOR_HPP
#define CXXRAY_DATA_TYPE_INATOR_HPP

#include "cxxray.hpp"

// These names are common in users' code, so only ICG2's other headers make them global.
namespace cxxray::icg2 {

/// The function of a visitor that a type goes to.
enum class Node : std::uint8_t { primitive, enumerated, string, pointer, array, sequence, composite };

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
    static bool isValid() { return true; }
    Node node() const;

    /// Calls the function of a `DataTypeVisitor` that suits the type.
    template <class Visitor>
    bool accept(Visitor* visitor) const {
        return visitor->dispatch(*this);
    }

private:
    const Type* type_;
};

/// Zeroes or empties a value.
void clear_value(const Ref& value);
/// Whether the container could take that size.
bool resize_sequence(const Ref& sequence, std::size_t size);
/// The steps to the value of a type at an address inside `outer`.
std::optional<std::string> steps_to(const Ref& outer, const void* address, const Type& type);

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
