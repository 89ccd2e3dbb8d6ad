// Types that are saved as others, and the hooks around a checkpoint.
#include "check.hpp"
#include "models/adapted.hpp"

namespace tests::of_adapters {
namespace {

using namespace adapted;
using namespace std::chrono_literals;

void fill_standard(Standard& it) {
    it.period = 250ms;
    it.elapsed = 0.1s;
    it.started += 123456789012ns;
    it.impedance = {0.1, -3};
    it.flags.set(0).set(69);
    it.weights = {0.5F, 2};
    it.folder = "logs/a b";
    it.label = "too long for the buffer inside a string";
    it.counts = {4, 5};
    it.history = {{9s, {1, 2}}, {-1s, {3, 4}}};
    it.limit = 2h;
}

TEST(standard_types_with_a_plain_form) {
    round_trip<Standard>(fill_standard, [](Standard& it) {
        Standard expected;
        fill_standard(expected);
        CHECK(it.period == expected.period && it.elapsed == expected.elapsed && it.started == expected.started);
        CHECK(it.impedance == expected.impedance && it.flags == expected.flags && it.folder == expected.folder);
        CHECK(it.weights.size() == 2 && it.weights[0] == 0.5F && it.weights[1] == 2);
        CHECK(it.label == expected.label && it.counts == expected.counts);
        CHECK(it.history == expected.history && it.limit == 2h);
    });
    cxxray::Manager manager;
    fill_standard(manager.create<Standard>("s"));
    CHECK_HAS(written(manager),
              "s.period = 250 ;\ns.elapsed = 0.1 ;\ns.started = 123456789012 ;\ns.impedance[0] = 0.1 ;");
}

std::vector<double> roll(Dice& it) {
    return {it.normal(it.twister), static_cast<double>(it.loaded(it.simple)), static_cast<double>(it.luxury())};
}

/// A normal distribution keeps a second value for its next call.
void roll_once(Dice& it) {
    it.loaded = {1, 0.3, 7};
    it.ramp = {{0, 0.3F, 7}, [](float place) { return place + 0.1; }};
    roll(it);
}

TEST(engines_and_distributions_go_on_where_they_were) {
    round_trip<Dice>(roll_once, [](Dice& it) {
        Dice copy = it;
        Dice expected;
        roll_once(expected);
        CHECK(copy.loaded == expected.loaded && copy.ramp == expected.ramp);
        for (int round = 0; round < 5; ++round) {
            CHECK(roll(copy) == roll(expected));
        }
    });
    cxxray::Manager manager;
    manager.create<Dice>("d");
    CHECK_HAS(refusal(manager, "d.simple = \"5\" ; d.twister = \"1 2 3\" ;"), "d.twister: the adapter of");
}

TEST(pointers_to_functions_go_by_name) {
    round_trip<Callbacks>(
        [](Callbacks& it) { it = {twice, {nullptr, twice}}; },
        [](Callbacks& it) { CHECK(it.scale == twice && it.steps[0] == nullptr && it.steps[1](1) == 2); });
    cxxray::Manager manager;
    auto& callbacks = manager.create<Callbacks>("c");
    CHECK_HAS(written(manager), "c.scale = \"adapted::half\" ;");
    CHECK_HAS(refusal(manager, "c.scale = \"adapted::third\" ;"), "no function 'adapted::third'");
    callbacks.scale = [](double value) { return value; };
    CHECK_THROWS(written(manager), "c.scale: it leads to a lambda");
}

void fill_vault(Vault& it) {
    it.one = Sealed({1, 2});
    it.many = {Sealed(), Sealed({3})};
    it.chosen = &it.many[1];
}

TEST(an_adapter_of_the_users_works_in_every_format) {
    round_trip<Vault>(fill_vault, [](Vault& it) {
        CHECK(it.one.digits() == std::vector{1, 2} && it.many.at(1).digits() == std::vector{3});
        CHECK(it.many.at(0).digits().empty() && it.chosen == &it.many.at(1));
    });
    round_trip<Sealed>([](Sealed& it) { it = Sealed({7}); }, [](Sealed& it) { CHECK(it.digits().at(0) == 7); });
}

TEST(a_file_may_change_a_part_of_a_plain_form) {
    cxxray::Manager manager;
    auto& vault = manager.create<Vault>("v");
    fill_vault(vault);
    restore(manager, "v.one.all[1] = 8 ;");
    CHECK(vault.one.digits() == std::vector{1, 8});
}

TEST(an_adapter_that_throws_refuses_the_whole_file) {
    cxxray::Manager manager;
    fill_vault(manager.create<Vault>("v"));
    CHECK_HAS(refusal(manager, "v.before = 1 ; RESIZE_STL v.many = 9 ;\nv.many[5].all = {10} ;"),
              "v.many[5]: the adapter of adapted::Sealed says: that is no digit");
}

TEST(hooks_run_before_a_save_and_after_a_restore) {
    cxxray::set_before_save<Sum>([](Sum& sum) { ++sum.saves; });
    cxxray::set_after_restore<Sum>([](Sum& sum) { sum.total = sum.terms.at(0) + sum.terms.at(1); });
    cxxray::Manager manager;
    std::vector<Sum> sums{{{1, 2}}};
    manager.add("sums", sums);
    const std::string file = written(manager);
    CHECK_HAS(file, "sums[0].total = 0 ;\nsums[0].saves = 1 ;");
    CHECK(!manager.restore_text(file + "sums[0].absent = 1 ;") && sums.at(0).total == 0);
    sums.clear();
    restore(manager, file);
    CHECK(sums.at(0).total == 3);
}

} // namespace
} // namespace tests::of_adapters
