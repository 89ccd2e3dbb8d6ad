// The `TMM_` calls with which Trick's models allocate.
#include "../trick/memorymanager_c_intf.h"
#include "check.hpp"
#include "models/legacy.hpp"

namespace tests::of_trick_calls {
namespace {

TEST(what_trick_calls_allocate_is_saved_with_no_annotation) {
    cxxray::Manager manager;
    plant::Rig rig;
    TMM_declare_ext_var_s(&rig, "plant::Rig rig");
    rig.tanks = mm_alloc(plant::Tank, 2);
    rig.tanks[1].log = {4};
    rig.title = TMM_strdup("north");
    rig.scratch = static_cast<double*>(TMM_declare_var_s("double scratch[2]"));
    rig.scratch[1] = 1.5;
    rig.scratch = static_cast<double*>(TMM_resize_array_1d_a(rig.scratch, 5));
    CHECK(get_size(rig.scratch + 1) == 5 && get_truncated_size(rig.scratch + 1) == 4 && TMM_is_alloced(rig.title));
    CHECK(TMM_write_checkpoint("calls.txt") == 0);

    cxxray::Manager other;
    plant::Rig copy;
    other.add("rig", copy);
    CHECK(TMM_read_checkpoint("calls.txt") == 0 && TMM_read_checkpoint_from_string("rig.count = 3") == 0);
    CHECK(copy.tanks[1].log == std::vector{4} && std::string_view(copy.title) == "north" && copy.scratch[1] == 1.5);
    CHECK(copy.count == 3 && rig.count == 0);
    manager.serve_trick_calls();
    CHECK(TMM_delete_var_n("scratch") == 0 && !TMM_var_exists("scratch") && other.find("scratch") != nullptr);
}

TEST(trick_calls_declare_as_trick_does) {
    cxxray::Manager manager;
    const std::array<int, 2> lengths = {2, 3};
    TMM_declare_var(TRICK_DOUBLE, "", 1, "grid", 2, lengths.data());
    TMM_declare_var(TRICK_STRUCTURED, "plant::Tank", 0, "tank", 0, nullptr);
    CHECK_TEXT(manager.find("grid")->type->name(), "double *[2][3]");
    CHECK_TEXT(manager.find("tank")->type->name(), "plant::Tank");
    void* rows = TMM_declare_var_1d("int[4]", 2);
    CHECK_TEXT(manager.containing(rows)->type->name(), "int[2][4]");
    CHECK(mm_free(rows) == 0 && manager.allocations().size() == 2);
}

} // namespace
} // namespace tests::of_trick_calls
