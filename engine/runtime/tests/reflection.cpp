// Looking at types, reaching values by path, and casting.
#include "check.hpp"
#include "models/all.hpp"

namespace tests::of_reflection {
namespace {

using namespace classes;

TEST(types_are_found_by_name_type_and_object) {
    const cxxray::Dictionary& dictionary = cxxray::Dictionary::exported();
    Diamond diamond;
    Root& root = diamond;
    CHECK(dictionary.find("classes::Diamond") == cxxray::type_id<Diamond>());
    CHECK(cxxray::ref(root).most_derived().type() == cxxray::type_of<Diamond>());
    CHECK(cxxray::type_id<Left>() != cxxray::type_id<Right>());
    CHECK(dictionary.find("Pair< int,double >*") == cxxray::type_id<Pair<int, double>*>());
    CHECK(dictionary.find("long unsigned int (*)[3]") == cxxray::type_id<unsigned long(*)[3]>());
    CHECK(dictionary.find("std::vector<Label>") == cxxray::type_id<garage::Labels>());
    CHECK(dictionary.find("Nothing") == nullptr && dictionary.find("int [") == nullptr);
}

TEST(members_bases_enumerators_and_methods_are_listed) {
    const cxxray::Type& root = cxxray::type_of<Root>();
    CHECK(root.size == sizeof(Root) && root.is_polymorphic && root.description == "The top of a diamond.");
    CHECK(root.members.size() == 1 && root.members[0].name == "id" && root.members[0].type == cxxray::type_id<int>());
    CHECK(root.methods.at(1).name == "rank" && root.methods.at(1).signature == "int () const");
    CHECK(root.methods.at(1).is_virtual && root.methods.at(2).is_static);
    CHECK(cxxray::type_of<Secretive>().bases.at(0).access == cxxray::Access::private_access);
    CHECK(cxxray::type_of<Guarded>().members.at(0).access == cxxray::Access::protected_access);
    CHECK(cxxray::type_of<Left>().bases.at(0).is_virtual && cxxray::type_of<Shape>().is_abstract);

    std::string bases;
    for (const cxxray::Subobject& base : cxxray::type_of<Diamond>().subobjects) {
        bases += base.name + " ";
    }
    CHECK_TEXT(bases, "classes::Diamond classes::Left classes::Root classes::Right ");
    const cxxray::Enumerator blue = cxxray::type_of<values::Colour>().enumerators.at(2);
    CHECK(blue.name == "blue" && blue.value == values::blue);
}

TEST(a_visitor_meets_every_value) {
    struct Printer : cxxray::Visitor {
        void visit(const cxxray::Ref& value, const std::string& path) override {
            text += path + "=" + value.text() + " ";
        }

        std::string text;
    };
    Car car{"red", 3, {1.5}, nullptr};
    Printer printer;
    cxxray::walk(cxxray::ref(car), printer, "car");
    CHECK_TEXT(printer.text, "car.name=\"red\" car.id=3 car.laps[0]=1.5 car.gain=NULL ");
}

TEST(paths_give_typed_references_and_addresses_give_paths) {
    cxxray::Manager manager;
    auto& rig = manager.create<plant::Rig>("rig");
    rig.tanks = manager.create_array<plant::Tank>(2, "tanks");
    rig.temps = {1, 2};
    rig.ages["oak"] = 300;

    manager.ref("rig.tanks[1].size[0]").set(2.5);
    CHECK(rig.tanks[1].size[0] == 2.5 && manager.ref("&rig.tanks->size").address() == &rig.tanks[0].size);
    const cxxray::Ref length = manager.ref("rig.length");
    CHECK(length.address() == &rig.length && length.units() == "m" && length.description() == "Overall");
    length.set_text("10", "ft");
    CHECK(rig.length == 3.048 && length.text() == "3.048" && length.get<int>() == 3);
    manager.ref("rig.mode").set_text("RUNNING");
    manager.ref("rig.name").set("derrick");
    CHECK(rig.mode == plant::Mode::RUNNING && manager.ref("rig.name").get<std::string>() == "derrick");
    CHECK(manager.ref("rig.ages[\"oak\"]").get<int>() == 300);

    CHECK(manager.path_of(&rig.tanks[1].size[1]) == "tanks[1].size[1]" &&
          manager.path_of(&rig.temps[1]) == "rig.temps[1]");
    const int outside = 0;
    CHECK(!manager.path_of(&outside));
    CHECK_THROWS(manager.ref("rig.tanks[2]"), "rig.tanks[2]: index 2 is beyond");
    CHECK_THROWS(manager.ref("rig.colour"), "plant::Rig has no member 'colour'");
    CHECK_THROWS(manager.ref("rig.body->id"), "the pointer is null");
    CHECK_THROWS(manager.ref("rig.count").set(1e10), "out of range");
    CHECK_THROWS(manager.ref("rig.count").set(0.5), "fraction");
}

TEST(casts_go_down_across_and_through_virtual_bases) {
    Diamond diamond;
    Root* root = &diamond;
    Left* left = &diamond;
    CHECK(cxxray::cast<Diamond>(root) == &diamond && cxxray::cast<Right>(left) == &diamond);
    CHECK(cxxray::cast<Root>(left) == root && cxxray::cast<Shape>(root) == nullptr);
    Left alone;
    CHECK(cxxray::cast<Diamond>(&alone) == nullptr && cxxray::cast<Left>(static_cast<Root*>(nullptr)) == nullptr);

    Twice twice;
    Part* back = static_cast<Back*>(&twice);
    CHECK(cxxray::cast<Part>(&twice) == nullptr && cxxray::cast<Twice>(back) == &twice);
    CHECK(cxxray::cast<Front>(back) == dynamic_cast<Front*>(back));
}

TEST(managed_objects_are_cast_without_virtual_functions) {
    cxxray::Manager manager;
    auto& truck = manager.create<plant::Truck>("truck");
    plant::Load* load = &truck;
    CHECK(manager.cast<plant::Truck>(load) == &truck && manager.cast<plant::Body>(load) == &truck);
    CHECK(manager.cast<plant::Truck>(&manager.create<plant::Load>()) == nullptr);
}

} // namespace
} // namespace tests::of_reflection
