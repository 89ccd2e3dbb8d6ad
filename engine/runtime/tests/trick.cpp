// Trick's classic checkpoints.
#include "check.hpp"
#include "models/legacy.hpp"

#include <cmath>

namespace tests::of_trick {
namespace {

struct Fixture {
    explicit Fixture(std::string_view text) {
        manager.add("rig", rig);
        manager.add("truck", truck);
        restore(manager, text);
    }

    plant::Rig rig;
    plant::Truck truck;
    cxxray::Manager manager;
};

TEST(trick_reduced_file) {
    Fixture it("rig.count = 5; RESIZE_STL rig.unused = 1;");
    restore(it.manager, R"(// Variable Declarations.
plant::Tank trick_anon_local_0[2];
double rig_temps[3];
int trick_anon_local_0_1__log[1];

// Clear all allocations to 0.
clear_all_vars();

// Variable Assignments.
rig.tanks = &trick_anon_local_0[0];
rig.mode = plant::RUNNING;
/* OUTPUT-ONLY: rig.t = 2;*/
// STL: rig.temps
rig.made = 4;

trick_anon_local_0[1].size = 
    {0.5, 2};

rig_temps = 
    {290, 291.5};
trick_anon_local_0_1__log = {6};
)");
    CHECK(it.rig.tanks[1].size[1] == 2 && it.rig.tanks[1].log == std::vector{6} && it.rig.mode == plant::Mode::RUNNING);
    CHECK(it.rig.temps == std::vector<double>{290, 291.5, 0} && plant::Rig::made == 4);
    CHECK(it.rig.count == 0 && it.rig.unused.empty() && it.manager.find("rig_temps") == nullptr);
}

TEST(trick_clears_only_what_it_saves) {
    plant::Ship ship;
    cxxray::Manager manager;
    manager.add("ship", ship);
    restore(manager, "clear_all_vars();\nship.holds[1][0] = 5;\n");
    CHECK(ship.leg == 0 && ship.stops.empty() && ship.load != nullptr && ship.table.size() == 1);
    CHECK(ship.holds[0] == std::vector{1} && ship.holds[1] == std::vector{5});
}

TEST(trick_declarations_and_calls) {
    const Fixture it("double* rows[3], k = 4; unsigned long long big; wchar w; bool b[1][2][3];\n"
                     "debug(1); echo_on; echo_off; unknown_call(2, 3);\n"
                     "rig.scratch = alloc(2); rig.scratch[1] = 7; rows[2] = k;");
    CHECK(named<double*>(it.manager, "rows[2]") == &named<double>(it.manager, "k") &&
          named<double>(it.manager, "k") == 0);
    CHECK(it.rig.scratch[1] == 7 && it.manager.find("b")->type->name() == "bool[1][2][3]");
}

TEST(trick_numbers) {
    const Fixture it("rig.serial = 18446744073709551615; rig.count = 017; truck.id = 0x1f; rig.is_on = true;\n"
                     "rig.gain = 0g3ff8000000000000; truck.mass = NAN; truck.Body::id = NULL; rig.length {ft} = 10;\n"
                     "rig.mode = 1; rig.grid /* spans */ =\n {{1, 2, 9},\n {3}}; rig.spare[0].size = {};");
    CHECK(it.rig.serial == UINT64_MAX && it.rig.count == 15 && it.truck.id == 31 && it.rig.is_on);
    CHECK(it.rig.gain == 1.5F && std::isnan(it.truck.mass) && it.rig.length == 3.048);
    CHECK(it.rig.mode == plant::Mode::RUNNING && it.rig.grid[0][1] == 2 && it.rig.grid[1][0] == 3);
}

TEST(trick_characters_and_strings) {
    Fixture it(R"(rig.letters = {''', '\', '\n', '\101', '\x42', '\\'}; rig.title = "a \"b\""; rig.name = "c\t";)");
    CHECK_TEXT(std::string_view(it.rig.letters, 6), "'\\\nAB\\");
    CHECK(std::string_view(it.rig.title) == "a \"b\"" && it.rig.name == "c\t");
    restore(it.manager, R"(char text[3]; text = "hi"; rig.title = &text[0]; rig.letters = "ab";)");
    CHECK(std::string_view(it.rig.title) == "hi" && std::string_view(it.rig.letters) == "ab");
    CHECK_HAS(refusal(it.manager, R"(rig.letters = "too long";)"), "does not fit");
}

TEST(trick_pointers_go_by_address) {
    Fixture it("rig.body = &truck.Body::id; rig.load = &truck + 8; rig.scratch = rig.spare[1].size; rig.tanks = 0;");
    CHECK(it.rig.body == &it.truck && it.rig.load == &it.truck && it.rig.scratch == &it.rig.spare[1].size[0]);
    CHECK_HAS(refusal(it.manager, "rig.load = &truck + 4000;"), "there is no plant::Load at truck + 4000");
    CHECK_HAS(refusal(it.manager, "rig.load = ERROR - Pointer <0x10> is not in Trick managed memory;"), "line 1");
}

TEST(trick_containers) {
    const Fixture it(R"(int rig_ids[2]; int rig_pile[2]; std::string rig_ages_keys[2]; int rig_ages_data[2];
int rig_pair_first[1]; double rig_pair_second[1]; int rig_spare_1__log[1];
std::string rig_table[2]; int rig_table_0[2]; int rig_table_1[1];
int rig_keyed_first[1]; std::string rig_keyed_second[1]; int rig_keyed_second_inner[1];
clear_all_vars();
rig_ids = {0, 4}; rig_pile = {1, 2}; rig_ages_keys = {"elm", "oak"}; rig_ages_data[1] = 300;
rig_pair_first = {5}; rig_pair_second = {0.5}; rig_spare_1__log = {8};
rig_table = {"rig_table_0", "rig_table_1"}; rig_table_0 = {1, 2}; rig_table_1 = {3};
rig_keyed_first = {6}; rig_keyed_second = {"rig_keyed_second_inner"}; rig_keyed_second_inner = {7};
)");
    CHECK(it.rig.ids == std::set{0, 4} && it.rig.pile.size() == 2 && it.rig.pile.top() == 1);
    CHECK(it.rig.ages == std::map<std::string, int>{{"elm", 0}, {"oak", 300}} && it.rig.pair == std::pair(5, 0.5));
    CHECK(it.rig.spare[1].log == std::vector{8} && it.rig.table == std::vector<std::vector<int>>{{1, 2}, {3}});
    CHECK(it.rig.keyed.first == 6 && it.rig.keyed.second == std::vector{7} && it.manager.allocations().size() == 2);
}

} // namespace
} // namespace tests::of_trick
