// ICG2's base class for an algorithm over types.
#ifndef CXXRAY_ALGORITHM_DATA_TYPE_VISITOR_HPP
#define CXXRAY_ALGORITHM_DATA_TYPE_VISITOR_HPP

#include "../Type/VisitableTypes.hpp"

/// Each function must be overridden, so that one with the wrong signature does not compile.
class DataTypeVisitor {
public:
    virtual ~DataTypeVisitor() = default;

    virtual bool visitPrimitiveDataType(std::shared_ptr<const PrimitiveDataType> node) = 0;
    virtual bool visitEnumeratedType(std::shared_ptr<const EnumDataType> node) = 0;
    virtual bool visitStringType(std::shared_ptr<const StringDataType> node) = 0;
    virtual bool visitPointerType(std::shared_ptr<const PointerDataType> node) = 0;
    virtual bool visitArrayType(std::shared_ptr<const ArrayDataType> node) = 0;
    virtual bool visitSequenceType(std::shared_ptr<const SequenceDataType> node) = 0;
    virtual bool visitCompositeType(std::shared_ptr<const CompositeDataType> node) = 0;

    // NOLINTNEXTLINE(performance-unnecessary-value-param): ICG2's visitors override it as it is.
    virtual bool go(std::shared_ptr<const DataType> node) { return dispatch(*node); }

    /// What `DataType::accept` calls.
    bool dispatch(const DataType& node) {
        using cxxray::icg2::Node;
        const cxxray::Type& type = node.type().kind == cxxray::Kind::atomic ? *node.type().element : node.type();
        switch (node.node()) {
        case Node::primitive: break;
        case Node::enumerated: return visitEnumeratedType(std::make_shared<const EnumDataType>(type));
        case Node::string: return visitStringType(std::make_shared<const StringDataType>(type));
        case Node::pointer: return visitPointerType(std::make_shared<const PointerDataType>(type));
        case Node::array: return visitArrayType(std::make_shared<const ArrayDataType>(type));
        case Node::sequence: return visitSequenceType(std::make_shared<const SequenceDataType>(type));
        case Node::composite: return visitCompositeType(std::make_shared<const CompositeDataType>(type));
        }
        return visitPrimitiveDataType(std::make_shared<const PrimitiveDataType>(type));
    }
};

#endif
