// Migrations, what only the binary format keeps, and the thunks that classes share.
#include "check.hpp"
#include "models/all.hpp"

namespace tests::of_evolution {
namespace {

const std::string old_probes = R"(// cxxray checkpoint 2
evolved::Probe probe ;
evolved::Lander lander ;
probe.x = 1000 ; probe.y = 2000 ; probe.name = "one" ; probe.serial = "A-17" ;
lander.x = 1 ; lander.y = 2 ; lander.name = "two" ; lander.serial = "B-18" ; lander.legs = 4 ;
// cxxray catalog: class "evolved::Probe" {x: float64 in "mm"; y: float64 in "mm"; name: string; serial: string}
// cxxray catalog: class "evolved::Lander" {x: float64 in "mm" of "evolved::Probe"; y: float64 in "mm" of "evolved::Probe"; name: string of "evolved::Probe"; serial: string of "evolved::Probe"; legs: int32}
// cxxray checkpoint ends here
)";

TEST(a_migration_is_given_the_old_values) {
    cxxray::Manager manager;
    CHECK_HAS(refusal(manager, old_probes), "probe.x");

    static int calls = 0;
    cxxray::add_migration<evolved::Probe>({"x", "y", "serial"}, [](const auto& old, const auto& now) {
        ++calls;
        now["position"][0].set(old["x"]);
        now["position"][1].set(old["y"].template get<double>(), old["y"].units());
        now["serial"].set(std::stoi(old["serial"].text().substr(2)));
    });
    restore(manager, old_probes);
    const auto& probe = named<evolved::Probe>(manager, "probe");
    CHECK(probe.position[0] == 1 && probe.position[1] == 2 && probe.name == "one" && probe.serial == 17);
    CHECK(named<evolved::Lander>(manager, "lander").serial == 18 && named<int>(manager, "lander.legs") == 4);

    std::string bad = old_probes;
    CHECK_HAS(refusal(manager, bad.replace(bad.find("B-18"), 4, "B-no")), "lander");

    calls = 0;
    for (cxxray::Agent* agent : agents()) {
        cxxray::Manager target;
        restore(target, written(manager, agent));
        CHECK(calls == 0 && named<int>(target, "probe.serial") == 17);
    }
}

TEST(unordered_containers_iterate_as_they_did_after_a_binary_restore) {
    const auto order = [](const evolved::Census& census) {
        return std::pair(std::vector<std::pair<std::string, int>>(census.counts.begin(), census.counts.end()),
                         std::vector<int>(census.ages.begin(), census.ages.end()));
    };
    const auto grow = [](evolved::Census& census, int from, int to) {
        for (int number = from; number < to; ++number) {
            census.counts[std::to_string(number * 7919 % 1000)] = number;
            census.ages.insert(number * 31 % 47);
            census.counts.erase(std::to_string(number * 13 % 1000));
        }
    };
    for (const int size : {2, 9, 40, 700}) {
        cxxray::Manager source;
        auto& before = source.create<evolved::Census>("census");
        before.ages.max_load_factor(0.5F);
        grow(before, 0, size);
        cxxray::Manager target;
        restore(target, written(source, agents()[3]));
        auto& after = named<evolved::Census>(target, "census");
        CHECK(order(after) == order(before));
        grow(before, size, 2 * size);
        grow(after, size, 2 * size);
        CHECK(order(after) == order(before));
    }
}

TEST(blocks_and_vectors_make_and_destroy_each_element_once) {
    using evolved::Counted;
    std::string file;
    {
        evolved::Shelf shelf{3, std::make_unique<Counted[]>(3), std::vector<Counted>(5),
                             std::make_unique<evolved::Pooled>()};
        shelf.block[2].text = shelf.list[4].text = std::string(40, 'x');
        cxxray::Manager source;
        source.adopt_reachable(source.add("shelf", shelf));
        file = written(source);
    }
    for (Counted::limit = 2; Counted::limit < 20; ++Counted::limit) {
        {
            evolved::Shelf shelf{1, std::make_unique<Counted[]>(1), std::vector<Counted>(1), nullptr};
            shelf.list[0].text = "old";
            const Counted* const first = shelf.list.data();
            cxxray::Manager target;
            target.adopt_reachable(target.add("shelf", shelf));
            bool is_restored = false;
            try {
                is_restored = static_cast<bool>(target.restore_text(file));
            } catch (const std::runtime_error& error) {
                CHECK_TEXT(error.what(), "too many");
            }
            if (is_restored) {
                CHECK(Counted::alive == 8 && evolved::Pooled::blocks == 1 && shelf.block[2].text == shelf.list[4].text);
            } else {
                CHECK(Counted::limit < 15 && Counted::alive == 2 && shelf.list.data() == first && first->text == "old");
            }
        }
        CHECK(Counted::alive == 0 && evolved::Pooled::blocks == 0);
    }
}

} // namespace
} // namespace tests::of_evolution
