// ICG2's visitors and algorithms.
#include "../Algorithm/DataTypeAlgorithm.hpp"
#include "check.hpp"
#include "models/legacy.hpp"

namespace tests::of_visitors {
namespace {

std::shared_ptr<const DataType> resolved(const char* name) {
    DataTypeInator types;
    populate_type_dictionary(&types);
    return types.resolve(name);
}

/// Describes a type, one word for each function that is called.
struct Outline : DataTypeVisitor {
    std::string text;

    bool say(const std::string& word) { return !text.append(word).append(" ").empty(); }

    bool visitPrimitiveDataType(std::shared_ptr<const PrimitiveDataType> node) override {
        return say(node->getTypeSpecName());
    }
    bool visitEnumeratedType(std::shared_ptr<const EnumDataType> node) override {
        return say(node->lookupEnumeratorName(1));
    }
    bool visitStringType(std::shared_ptr<const StringDataType> /*node*/) override { return say("text"); }
    bool visitPointerType(std::shared_ptr<const PointerDataType> node) override {
        return say("to") && node->getSubType()->accept(this);
    }
    bool visitArrayType(std::shared_ptr<const ArrayDataType> node) override {
        return say(std::to_string(node->getElementCount())) && node->getSubType()->accept(this);
    }
    bool visitSequenceType(std::shared_ptr<const SequenceDataType> node) override {
        return say("many") && node->getSubType()->accept(this);
    }
    bool visitCompositeType(std::shared_ptr<const CompositeDataType> node) override {
        return std::all_of(node->getNormalMemberListBegin(), node->getNormalMemberListEnd(),
                           [&](NormalStructMember* it) { return say(it->getName() + ":") && go(it->getSubType()); });
    }
};

TEST(icg2_visitors_get_their_own_node_classes) {
    Outline outline;
    CHECK(resolved("Car[2]")->accept(&outline) && outline.go(resolved("plant::Mode")));
    CHECK_TEXT(outline.text, "2 name: text id: int laps: many double gain: to double RUNNING ");
}

TEST(icg2_algorithms_read_values) {
    const auto type = resolved("Car");
    Car car{"red", 7, {1.5, 2}, nullptr};
    CHECK(DataTypeAlgorithm::containsPointer(type) && !DataTypeAlgorithm::containsPointer(resolved("plant::Tank")));
    std::ostringstream printed;
    DataTypeAlgorithm::printValue(type, printed, &car);
    CHECK_TEXT(printed.str(), R"({"red", 7, [1.5, 2], NULL})");

    std::string leaves;
    for (const FindLeaves::Leaf& leaf : DataTypeAlgorithm::findLeaves(type, "car", &car)) {
        leaves += leaf.name_stack.toString() + "=" + std::unique_ptr<Value>(leaf.value)->toString() + " ";
    }
    CHECK_TEXT(leaves, R"(car.name="red" car.id=7 car.laps.size=2 car.laps[0]=1.5 car.laps[1]=2 car.gain=NULL )");

    const auto lap = DataTypeAlgorithm::lookupAddressAndTypeByName(type, &car, "laps[1]");
    CHECK(lap.success && lap.address == &car.laps[1] && lap.type->getTypeSpecName() == "double");
    CHECK(!DataTypeAlgorithm::lookupAddressAndTypeByName(type, &car, "laps[2]").success);
    CHECK_TEXT(DataTypeAlgorithm::lookupNameByAddressAndType(type, "car", &car, &car.id, resolved("int")).name,
               "car.id");
    CHECK(!DataTypeAlgorithm::lookupNameByAddressAndType(type, "car", &car, &car.id, resolved("float")).success);
}

TEST(icg2_algorithms_change_values) {
    Car car;
    IntegerValue five(5);
    StringValue blue("blue");
    double gain = 0;
    PointerValue address(&gain);
    CHECK(DataTypeAlgorithm::assignValue(resolved("int"), &five, &car.id) && car.id == 5);
    CHECK(DataTypeAlgorithm::assignValue(resolved("std::string"), &blue, &car.name) && car.name == "blue");
    CHECK(DataTypeAlgorithm::assignValue(resolved("double*"), &address, &car.gain) && car.gain == &gain);
    CHECK(!DataTypeAlgorithm::assignValue(resolved("int"), &blue, &car.id) && car.id == 5);
    CHECK_TEXT(std::unique_ptr<Value>(DataTypeAlgorithm::getValue(resolved("int"), &car.id))->toString(), "5");
    CHECK(DataTypeAlgorithm::resizeSequence(resolved("Car"), &car, "laps", 3) && car.laps.size() == 3);
    CHECK(!DataTypeAlgorithm::resizeSequence(resolved("Car"), &car, "id", 3));
    DataTypeAlgorithm::clearValue(resolved("Car"), &car);
    CHECK(car.id == 0 && car.name.empty() && car.laps.empty() && car.gain == nullptr);
}

} // namespace
} // namespace tests::of_visitors
