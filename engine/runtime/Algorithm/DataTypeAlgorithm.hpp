// ICG2's algorithms over a type and a value of it.
#ifndef CXXRAY_ALGORITHM_DATA_TYPE_ALGORITHM_HPP
#define CXXRAY_ALGORITHM_DATA_TYPE_ALGORITHM_HPP

#include "../Value/Value.hpp"
#include "DataTypeVisitor.hpp"

/// A path such as `car.laps[2]`.
class MutableVariableName {
public:
    explicit MutableVariableName(std::string path = {}) : path_(std::move(path)) {}

    std::string toString() const { return path_; }

private:
    std::string path_;
};

namespace FindLeaves {

struct Leaf {
    MutableVariableName name_stack;
    /// The caller deletes it.
    Value* value = nullptr;
    bool is_pointer = false;
    std::shared_ptr<const DataType> pointer_subtype;
    /// Whether it stands for the size of a container, whose elements follow.
    bool is_stl = false;
    int stl_size = 0;
};

using Result = std::vector<Leaf>;

} // namespace FindLeaves

namespace LookupAddressAndTypeByName {

struct Result {
    bool success = false;
    std::shared_ptr<const DataType> type;
    void* address = nullptr;
    bool isPointer = false;
};

} // namespace LookupAddressAndTypeByName

namespace LookupNameByAddressAndType {

struct Result {
    bool success = false;
    std::string name;
};

} // namespace LookupNameByAddressAndType

namespace cxxray::icg2 {

inline Ref value_of(const std::shared_ptr<const DataType>& node, void* address) {
    if (node == nullptr) {
        throw std::logic_error("the DataType is null; resolve gives that for a name that it does not know");
    }
    return {node->type(), address};
}

/// A new box, or null if the value has parts.
inline Value* boxed(const Ref& value) {
    const Kind kind = value.type().kind;
    if (kind == Kind::floating) {
        return new FloatingPointValue(value.get<double>());
    }
    if (kind == Kind::string) {
        return new StringValue(value.get<std::string>());
    }
    if (kind == Kind::pointer && value.type().pointer_kind == PointerKind::raw) {
        void* pointer = nullptr;
        std::memcpy(static_cast<void*>(&pointer), value.address(), sizeof pointer);
        return new PointerValue(pointer);
    }
    if (kind == Kind::pointer) {
        const Ref target = value.target();
        return new PointerValue(target ? target.as(*value.type().element) : nullptr);
    }
    const bool is_whole = kind == Kind::boolean || kind == Kind::integer || kind == Kind::enumeration;
    return is_whole ? new IntegerValue(value.get<long long>()) : nullptr;
}

class LeafFinder : public Visitor {
public:
    bool enter(const Ref& value, const std::string& path) override {
        if (DataType(value.type()).node() == Node::sequence) {
            const int size = static_cast<int>(value.size());
            leaves.push_back({MutableVariableName(path + ".size"), new IntegerValue(size), false, nullptr, true, size});
        }
        return true;
    }

    void visit(const Ref& value, const std::string& path) override {
        if (Value* box = boxed(value)) {
            const bool is_pointer = value.type().kind == Kind::pointer;
            leaves.push_back({MutableVariableName(path), box, is_pointer,
                              is_pointer ? node_of(*value.type().element) : nullptr, false, 0});
        }
    }

    FindLeaves::Result leaves;
};

inline void print_value(const Ref& value, std::ostream& stream) {
    const Node node = DataType(value.type()).node();
    if (node != Node::array && node != Node::sequence && node != Node::composite) {
        stream << value.text();
        return;
    }
    const Children children(value);
    const char* separator = "";
    stream << (node == Node::composite ? '{' : '[');
    for (std::size_t index = 0; index < children.size(); ++index) {
        if (const Ref child = children[index]) {
            print_value(child, stream << std::exchange(separator, ", "));
        }
    }
    stream << (node == Node::composite ? '}' : ']');
}

} // namespace cxxray::icg2

namespace DataTypeAlgorithm {

using Node = std::shared_ptr<const DataType>;

inline bool containsPointer(const Node& node) {
    return cxxray::icg2::value_of(node, nullptr).type().internals.holds_pointers;
}

inline FindLeaves::Result findLeaves(const Node& node, const std::string& name, void* address) {
    cxxray::icg2::LeafFinder finder;
    cxxray::walk(cxxray::icg2::value_of(node, address), finder, name);
    return std::move(finder.leaves);
}

/// `path` starts inside the value, as `laps[2]` does.
inline LookupAddressAndTypeByName::Result lookupAddressAndTypeByName(const Node& node, void* address,
                                                                     const std::string& path) {
    try {
        const cxxray::Ref found = cxxray::icg2::value_of(node, address)[path];
        return {true, cxxray::icg2::node_of(found.type()), found.address(), found.type().kind == cxxray::Kind::pointer};
    } catch (const cxxray::Error&) {
        return {};
    }
}

inline LookupAddressAndTypeByName::Result lookupAddressAndTypeByName(const Node& node, void* address,
                                                                     const MutableVariableName& path) {
    return lookupAddressAndTypeByName(node, address, path.toString());
}

inline LookupNameByAddressAndType::Result lookupNameByAddressAndType(const Node& node, const std::string& name,
                                                                     void* address, void* sought, const Node& type) {
    using cxxray::icg2::value_of;
    const auto steps = cxxray::icg2::steps_to(value_of(node, address), sought, value_of(type, sought).type());
    return {steps.has_value(), steps ? name + *steps : ""};
}

inline void printValue(const Node& node, std::ostream& stream, void* address) {
    cxxray::icg2::print_value(cxxray::icg2::value_of(node, address), stream);
}

/// A new value that the caller deletes, or null if the type has parts.
inline Value* getValue(const Node& node, void* address) {
    return cxxray::icg2::boxed(cxxray::icg2::value_of(node, address));
}

/// Whether the value suits the type, and so was assigned.
inline bool assignValue(const Node& node, Value* value, void* address) {
    const cxxray::Ref target = cxxray::icg2::value_of(node, address);
    const cxxray::Ref given = value->ref();
    if (target.type().kind == cxxray::Kind::pointer || given.type().kind == cxxray::Kind::pointer) {
        const bool suits =
            target.type().kind == given.type().kind && target.type().pointer_kind == cxxray::PointerKind::raw;
        std::memcpy(address, given.address(), suits ? sizeof(void*) : 0);
        return suits;
    }
    try {
        target.set_text(given.text());
        return true;
    } catch (const cxxray::Error&) {
        return false;
    }
}

inline void clearValue(const Node& node, void* address) {
    cxxray::icg2::clear_value(cxxray::icg2::value_of(node, address));
}

inline bool resizeSequence(const Node& node, void* address, const std::string& path, int size) {
    const LookupAddressAndTypeByName::Result found = lookupAddressAndTypeByName(node, address, path);
    return found.success && SequenceDataType(found.type->type()).resize(found.address, size);
}

inline bool resizeSequence(const Node& node, void* address, int size) {
    return resizeSequence(node, address, "", size);
}

} // namespace DataTypeAlgorithm

#endif
