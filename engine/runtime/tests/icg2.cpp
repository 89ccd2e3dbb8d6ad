// Programs and files that were written for ICG2.
#include "../MemoryManagement/AllocInfo.hpp"
#include "../MemoryManagement/MemoryManager.hpp"
#include "check.hpp"
#include "models/legacy.hpp"

#include <cmath>

// Its users repeat this declaration.
extern void populate_type_dictionary(DataTypeInator* dictionary); // NOLINT(readability-redundant-declaration)

namespace tests::of_icg2 {
namespace {

/// It also captures what the manager prints.
struct Fixture {
    Fixture() : manager(&types), original_(std::cerr.rdbuf(printed.rdbuf())) { populate_type_dictionary(&types); }
    Fixture(const Fixture&) = delete;
    Fixture& operator=(const Fixture&) = delete;
    ~Fixture() { std::cerr.rdbuf(original_); }

    bool restore(const std::string& text) {
        std::stringstream stream(text);
        return manager.restore_checkpoint(stream);
    }

    DataTypeInator types;
    MemoryManager manager;
    std::ostringstream printed;

private:
    std::streambuf* original_;
};

TEST(icg2_declarations) {
    Fixture it;
    for (const char* declaration :
         {"Car a", "Car * b", "Car* c", "garage::Car d", "Pair<int, double> e", "Pair<int,double> * f", "Label g",
          "garage::Labels h", "garage::Car::Plate i", "garage::Car::Engine j", "garage::Camper k", "int *l[2]",
          "int (*m)[2]", "unsigned int n", "std::string o", "std::vector<double> p", "double[4]"}) {
        CHECK(it.manager.declare_var(declaration) != nullptr);
    }
    std::stringstream stream;
    it.manager.write_checkpoint(stream);
    CHECK_HAS(stream.str(), "int *l[2] ;\nint (*m)[2] ;\nunsigned int n ;\nstd::string o ;\nstd::vector<double> p ;\n");
    CHECK_HAS(stream.str(), "k.price.second = 0 ;\nk.doors = 0 ;\nk.beds = 0 ;\n");
    CHECK(it.manager.restore_checkpoint(stream));
    CHECK_TEXT(it.printed.str(), "");
    CHECK(!it.manager.declare_var("int a") && !it.manager.declare_var("Bus z") && !it.manager.declare_var("int ["));
    CHECK_HAS(it.printed.str(), "cannot declare 'Bus z'");
}

TEST(icg2_writes_locals_and_then_externs_by_name) {
    Fixture it;
    int target = 5;
    int* pointer = &target;
    it.manager.declare_var("int my_int", &target);
    it.manager.declare_var("int* bar", static_cast<void*>(&pointer));
    *static_cast<float*>(it.manager.declare_var("float j_bar")) = 1.5F;
    std::stringstream stream;
    it.manager.write_checkpoint(stream);
    CHECK_TEXT(stream.str(), "// Variable Declarations.\nfloat j_bar ;\n\n\n// Variable Assignments.\n"
                             "j_bar = 1.5 ;\nbar = &my_int ;\nmy_int = 5 ;\n");
}

TEST(icg2_replaces_a_local_that_is_declared_again) {
    Fixture it;
    Car* old = static_cast<Car*>(it.manager.declare_var("Car c"));
    old->id = 1;
    Car* pointer = old;
    it.manager.declare_var("Car* p", static_cast<void*>(&pointer));
    CHECK(it.restore("Car c ;  \n\nclear_all_vars();\nc.id = 2 ;\np = &c\n"));
    CHECK(pointer != old && pointer->id == 2 && old->id == 1);
}

TEST(icg2_checkpoint_forms) {
    Fixture it;
    Car car{"kept", 0, {1, 2, 3}, nullptr};
    it.manager.declare_var("Car car", &car);
    CHECK(
        it.restore("double trick_local_4[3] ;\r\n// a comment\r\nRESIZE_STL car.laps = 2 ;\r\ncar.laps[1] = -1e+06\r\n"
                   "car.gain = &trick_local_4[0] ;\r\ntrick_local_4[1] = nan ;\r\ntrick_local_4[2] = inf ;\r\n"));
    CHECK(car.name == "kept" && car.laps == std::vector<double>{1, -1e6});
    CHECK(std::isnan(car.gain[1]) && std::isinf(car.gain[2]) && it.manager.var_exists("trick_local_4"));
    CHECK(it.restore("car.id = 2.7 ;") && car.id == 2);
    CHECK(it.restore("car.id = 010 ;") && car.id == 10);
    CHECK(it.restore(R"(car.name = "a\tb\x01\xffffffe9 C:\dir" ;)") && car.name == "a\tb\x01\xe9 C:\\dir");
    CHECK(it.restore(R"(car.name = "say "hi" twice" ;)") && car.name == "say \"hi\" twice");
    CHECK(it.restore("CLEAR_ALL_VARS\n") && car.name.empty() && car.laps.empty() && car.gain == nullptr);
    CHECK(!it.restore("car.id = 1 ;\nBus bus ;") && car.id == 0);
}

TEST(icg2_files_by_name) {
    Fixture it;
    int value = 3;
    it.manager.declare_var("int value", &value);
    it.manager.write_checkpoint("icg2.txt");
    value = 0;
    CHECK(it.manager.restore_checkpoint("icg2.txt") && value == 3);
    CHECK(!it.manager.restore_checkpoint("absent.txt"));
    CHECK_HAS(it.printed.str(), "cannot read absent.txt");
}

TEST(icg2_throws_for_what_it_cannot_write) {
    Fixture it;
    double stray = 0;
    static_cast<Car*>(it.manager.declare_var("Car car"))->gain = &stray;
    std::string message;
    try {
        std::stringstream stream;
        it.manager.write_checkpoint(stream);
    } catch (const std::logic_error& error) {
        message = error.what();
    }
    CHECK_HAS(message, "car.gain");
}

TEST(icg2_allocations) {
    Fixture it;
    auto* numbers = static_cast<int*>(it.manager.declare_var("int numbers[3]"));
    AllocInfo* info = it.manager.getAllocInfoNamed("numbers");
    CHECK(info == it.manager.getAllocInfoOf(numbers + 1) && info == it.manager.getAllocInfoAt(numbers));
    CHECK(!it.manager.getAllocInfoAt(numbers + 1) && info->contains(numbers + 2) && !info->contains(numbers + 3));
    CHECK(info->getName() == "numbers" && info->getSerialName() == "numbers" && info->getStart() == numbers);
    CHECK(info->getSize() == 3 * sizeof(int) && info->getStorageClass() == StorageClass::LOCAL);
    CHECK(info->getTypeSpecifierName() == "int[3]" && info->getDataType()->getSize() == info->getSize());
    CHECK(it.manager.getAllocInfoAt(it.manager.declare_var("int"))->getSerialName() == "trick_local_0");
    const std::array<std::function<void()>, 4> clears = {
        [&] { info->clear(); }, [&] { it.manager.clear_var("numbers"); }, [&] { it.manager.clear_var(numbers); },
        [&] { it.manager.clear_all_vars(); }};
    for (const auto& clear : clears) {
        numbers[2] = 1;
        clear();
        CHECK(numbers[2] == 0);
    }
    int outside = 0;
    it.manager.declare_var("int outside", &outside);
    CHECK(it.manager.getAllocInfoOf(&outside)->getStorageClass() == StorageClass::EXTERN);
    it.manager.delete_var(&outside);
    it.manager.delete_var("numbers");
    CHECK(!it.manager.var_exists("outside") && !it.manager.getDataTypeOf("numbers"));
}

TEST(icg2_data_types) {
    Fixture it;
    const std::shared_ptr<const DataType> car = it.types.resolve("Car");
    CHECK(car->getSize() == sizeof(Car) && car->getTypeSpecName() == "Car" && !it.types.resolve("Bus"));
    CHECK_TEXT(it.types.resolve("Car*[2]")->makeDeclaration("cars"), "Car *cars[2]");
    CHECK_HAS(car->toString(), "std::vector<double> laps;");
    Car* cars = static_cast<Car*>(car->createInstance(2));
    cars[1].laps = {1};
    car->deleteInstance(cars);

    it.types.addTypeDef("Auto", "Motor");
    CHECK(!it.types.validateDictionary());
    it.types.addToDictionary("Motor", new DataType(*car));
    CHECK(it.types.validateDictionary() && it.types.resolve("Auto")->getTypeSpecName() == "Car");
}

} // namespace
} // namespace tests::of_icg2
