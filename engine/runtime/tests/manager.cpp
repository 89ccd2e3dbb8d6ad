// Allocations, files, limits, and the errors of a restore.
#include "check.hpp"
#include "models/all.hpp"

#include <fstream>

namespace tests::of_manager {
namespace {

TEST(allocations_are_found_resized_cleared_and_erased) {
    cxxray::Manager manager;
    const cxxray::Allocation& cars = manager.declare("Car cars[2]");
    named<Car>(manager, "cars[1]").name = "a name that is too long to be kept inline";
    manager.resize(cars, 3);
    const Car* moved = static_cast<Car*>(cars.address);
    CHECK(cars.type->length == 3 && moved[1].name == "a name that is too long to be kept inline");
    CHECK(manager.find("cars") == &cars && manager.containing(&moved[2].id) == &cars && !manager.containing(moved + 3));
    manager.clear(cars);
    CHECK(moved[1].name.empty());

    int outside = 4;
    const cxxray::Allocation& external = manager.add("outside", outside);
    CHECK(external.storage == cxxray::Storage::external && manager.allocations().size() == 2);
    CHECK_THROWS(manager.resize(external, 2), "only a local array");
    CHECK_THROWS(manager.declare("int outside"), "is taken");
    CHECK_THROWS(manager.declare("Bus bus"), "the type 'Bus' is unknown");
    manager.erase(external);
    manager.erase(cars);
    CHECK(manager.allocations().empty() && outside == 4);
}

TEST(a_bad_file_is_refused_with_its_place_and_changes_nothing) {
    cxxray::Manager manager;
    manager.create<Car>("car").id = 1;
    const auto refused = [&](const std::string& last) { return refusal(manager, "car.id = 2 ;\n" + last); };
    CHECK_TEXT(refused("car.id = 99999999999 ;"), "line 2, column 10: car.id: '99999999999' is out of range for int");
    CHECK_HAS(refused("car.colour = 1 ;"), "line 2, column 5: car.colour: Car has no member 'colour'");
    CHECK_HAS(refused("car.laps[0] = 1 ;"), "line 2, column 15: car.laps[0]: car.laps will have 0 elements");
    CHECK_HAS(refused("car.gain = &car.id ;"), "car.gain: there is no double at car.id");
    CHECK_HAS(refused("car.name = \"open"), "not closed");
    CHECK_HAS(refused("car.name = 3 ;"), "a number does not suit");
    CHECK_HAS(refused("Bus bus ;"), "line 2, column 1: the type 'Bus' is unknown");
    CHECK_HAS(refused("bus.id = 1 ;"), "'bus' is neither declared");
    CHECK_HAS(refused("int x[ ;"), "expected a whole number");
    CHECK_HAS(refusal(manager, ""), "empty");
}

TEST(a_lenient_restore_skips_members_that_are_gone) {
    cxxray::RestoreOptions options;
    options.lenient = true;
    for (const char* text : {"Car car ;\ncar.old[2].x = \"a;\" ;\ncar.id = 2 ;",
                             "cxxray graph 1\n#1 local car (Car) {old=[{x=\"]\"}] id=2}\nend\n",
                             R"({"cxxray": 1, "objects": [{"name": "car", "storage": "local", "type": "Car",
                                 "value": {"old": [{"x": "]"}], "id": 2}}]})"}) {
        cxxray::Manager manager;
        CHECK_HAS(refusal(manager, text), "a lenient restore would skip it");
        const cxxray::Result result = manager.restore_text(text, options);
        CHECK(result && result.warnings.size() == 1 && named<Car>(manager, "car").id == 2);
    }
}

TEST(huge_sizes_are_refused_before_they_are_allocated) {
    cxxray::Manager manager;
    manager.create<Car>("car");
    CHECK_HAS(refusal(manager, "double huge[100000000000] ;"), "max_new_bytes");
    CHECK_HAS(refusal(manager, "char huge[4000000000][4000000000][4000000000] ;"), "cannot fit in memory");
    CHECK_HAS(refusal(manager, "RESIZE_STL car.laps = 4000000000 ;"), "max_new_bytes");
    cxxray::RestoreOptions options;
    options.max_file_bytes = 5;
    CHECK_HAS(manager.restore_text("car.id = 1 ;", options).message(), "max_file_bytes");
}

TEST(deep_nesting_is_refused) {
    cxxray::Manager manager;
    pointers::Tree* tree = &manager.create<pointers::Tree>("tree");
    std::string path = "tree";
    std::string graph = "cxxray graph 1\n#1 local other (pointers::Tree) ";
    for (int depth = 0; depth < 10'000; ++depth) {
        path += ".branches[0]";
        graph += "{branches=[";
    }
    CHECK_HAS(refusal(manager, "RESIZE_STL " + path + ".branches = 1 ;"), "nested more than 256 deep");
    CHECK_HAS(refusal(manager, graph + std::string(20'000, ']') + "\nend\n"), "nested more than 256 deep");
    for (unsigned depth = 0; depth < cxxray::max_nesting; ++depth) {
        tree = &tree->branches.emplace_back();
    }
    CHECK_THROWS(written(manager), "nested more than 256 deep");
}

TEST(a_file_is_replaced_only_by_a_whole_checkpoint) {
    cxxray::Manager manager;
    auto& car = manager.create<Car>("car");
    car.id = 1;
    CHECK(manager.write_file("whole.txt"));
    double stray = 0;
    car.gain = &stray;
    CHECK_HAS(manager.write_file("whole.txt").message(), "car.gain");
    car.gain = nullptr;
    CHECK(manager.restore_file("whole.txt") && named<Car>(manager, "car").id == 1);
    CHECK_HAS(manager.write_file("absent/whole.txt").message(), "cannot write absent/whole.txt");
    CHECK_HAS(manager.restore_file("absent.txt").message(), "cannot read absent.txt");
    CHECK(!manager.restore_file("."));
}

TEST(restoring_again_and_again_leaves_the_same_checkpoint) {
    cxxray::Manager manager;
    manager.create<Car>("car").gain = manager.create_array<double>(2);
    const std::string text = written(manager);
    restore(manager, text);
    restore(manager, text);
    CHECK_TEXT(written(manager), text);
}

/// Lines of `path value`, for numbers only.
class PairsAgent : public cxxray::Agent, cxxray::Visitor {
public:
    void write(const cxxray::Snapshot& snapshot, std::ostream& stream) override {
        stream_ = &stream;
        for (const cxxray::Allocation* object : snapshot.objects()) {
            cxxray::walk(object->ref(), *this, object->name);
        }
    }

    void read(std::string_view checkpoint, cxxray::Changes& changes) override {
        std::istringstream lines{std::string(checkpoint)};
        for (std::string path, value; lines >> path >> value;) {
            changes.set_number(changes.path(path), value);
        }
    }

private:
    void visit(const cxxray::Ref& value, const std::string& path) override {
        *stream_ << path << ' ' << value.text() << '\n';
    }

    std::ostream* stream_ = nullptr;
};

TEST(an_agent_of_ones_own) {
    PairsAgent agent;
    cxxray::Manager manager;
    const auto& pair = manager.create<Pair<int, double>>("pair");
    CHECK_TEXT(written(manager, &agent), "pair.first 0\npair.second 0\n");
    manager.set_agent(&agent);
    CHECK(!manager.restore_text("pair.first 5\npair.third 1\n") && pair.first == 0);
    CHECK(manager.restore_text("pair.first 5\n") && pair.first == 5);
}

} // namespace
} // namespace tests::of_manager
