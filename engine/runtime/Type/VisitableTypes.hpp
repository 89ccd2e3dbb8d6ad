// ICG2's class for each sort of type, as a visitor gets them.
#ifndef CXXRAY_TYPE_VISITABLE_TYPES_HPP
#define CXXRAY_TYPE_VISITABLE_TYPES_HPP

#include "../DataTypeInator.hpp"

#include <ostream>

using DataType = cxxray::icg2::DataType;

namespace cxxray::icg2 {

inline std::shared_ptr<const DataType> node_of(const Type& type) { return std::make_shared<const DataType>(type); }

/// A type that holds or leads to values of another.
class ModifierType : public DataType {
public:
    using DataType::DataType;

    std::shared_ptr<const DataType> getSubType() const { return node_of(*type().element); }
};

} // namespace cxxray::icg2

class PrimitiveDataType : public DataType {
public:
    using DataType::DataType;

    bool isVoid() const { return type().kind == cxxray::Kind::opaque; }
    bool isFloatingPoint() const { return type().kind == cxxray::Kind::floating; }
    bool isSigned() const { return type().is_signed; }
    void printValue(std::ostream& stream, void* address) const { stream << cxxray::Ref(type(), address).text(); }
    void clearValue(void* address) const { cxxray::icg2::clear_value({type(), address}); }
};

class EnumDataType : public DataType {
public:
    using DataType::DataType;

    /// Empty if no enumerator has the value.
    std::string lookupEnumeratorName(long long value) const {
        for (const cxxray::Enumerator& enumerator : type().enumerators) {
            if (enumerator.value == value) {
                return std::string(enumerator.name);
            }
        }
        return {};
    }
};

class StringDataType : public DataType {
public:
    using DataType::DataType;
};

class PointerDataType : public cxxray::icg2::ModifierType {
public:
    using ModifierType::ModifierType;
};

class ArrayDataType : public cxxray::icg2::ModifierType {
public:
    using ModifierType::ModifierType;

    unsigned getElementCount() const { return static_cast<unsigned>(type().length); }
};

class SequenceDataType : public cxxray::icg2::ModifierType {
public:
    using ModifierType::ModifierType;

    int getNumElements(void* address) const { return static_cast<int>(cxxray::Ref(type(), address).size()); }
    bool clear(void* address) const { return resize(address, 0); }

    bool resize(void* address, int size) const {
        return size >= 0 && cxxray::icg2::resize_sequence({type(), address}, static_cast<std::size_t>(size));
    }

    /// The elements of a `vector<bool>` have no addresses, so it throws cxxray::Error for those.
    std::vector<void*> getElementAddresses(void* address) const {
        const cxxray::Children elements(cxxray::Ref(type(), address));
        std::vector<void*> addresses;
        for (std::size_t index = 0; index < elements.size(); ++index) {
            if (addresses.emplace_back(elements[index].address()) == nullptr) {
                throw cxxray::Error("the elements of a " + type().name() + " have no addresses");
            }
        }
        return addresses;
    }
};

class StructMember {
public:
    StructMember(std::string name, const cxxray::Member& member) : name_(std::move(name)), member_(&member) {}

    std::string getName() const { return name_; }
    std::shared_ptr<const DataType> getSubType() const { return cxxray::icg2::node_of(*member_->type); }

protected:
    const cxxray::Member& member() const { return *member_; }

private:
    std::string name_;
    const cxxray::Member* member_;
};

class NormalStructMember : public StructMember {
public:
    NormalStructMember(const cxxray::Type& record, std::size_t field)
        : StructMember(record.fields[field].name, *record.fields[field].member), record_(&record), field_(field) {}

    /// Null if it is in a union that holds another member.
    void* getAddress(void* record) const { return cxxray::Children(cxxray::Ref(*record_, record))[field_].address(); }

private:
    const cxxray::Type* record_;
    std::size_t field_;
};

class StaticStructMember : public StructMember {
public:
    explicit StaticStructMember(const cxxray::Member& member) : StructMember(member.name, member) {}

    void* getAddress(void* /*record*/ = nullptr) const { return member().static_address; }
};

/// Its members include the inherited ones. Bit-fields have no address, and are not listed.
class CompositeDataType : public DataType {
public:
    explicit CompositeDataType(const cxxray::Type& record) : DataType(record) {
        for (std::size_t index = 0; index < record.fields.size(); ++index) {
            if (record.fields[index].member->bit_width == 0) {
                normal_list_.push_back(&normal_.emplace_back(record, index));
            }
        }
        for (const cxxray::Member& member : record.members) {
            if (member.static_address != nullptr) {
                static_list_.push_back(&static_.emplace_back(member));
            }
        }
    }
    CompositeDataType(const CompositeDataType&) = delete;
    CompositeDataType& operator=(const CompositeDataType&) = delete;
    ~CompositeDataType() = default;

    auto getNormalMemberListBegin() const { return normal_list_.begin(); }
    auto getNormalMemberListEnd() const { return normal_list_.end(); }
    auto getStaticMemberListBegin() const { return static_list_.begin(); }
    auto getStaticMemberListEnd() const { return static_list_.end(); }

private:
    std::deque<NormalStructMember> normal_;
    std::deque<StaticStructMember> static_;
    std::vector<NormalStructMember*> normal_list_;
    std::vector<StaticStructMember*> static_list_;
};

#endif
