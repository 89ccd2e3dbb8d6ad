// The standard library's containers and wrappers come back exactly.
#include "models/library.hpp"
#include "check.hpp"

namespace tests::of_library {
namespace {

using namespace library;

void fill_sequences(Sequences& it) {
    it.fixed = {1, 2};
    it.samples = {0.1, 1e300};
    it.flags = {true, false, true};
    it.names = {"a", ""};
    it.chain = {3, 4};
    it.trail = {5, 6};
    for (const int value : {2, 9, 4}) {
        it.pile.push(value);
        it.line.push(value);
        it.urgent.push(value);
    }
    it.wide = L"\u00e9\u4e16";
}

TEST(sequences) {
    round_trip<Sequences>(fill_sequences, [](Sequences& it) {
        Sequences expected;
        fill_sequences(expected);
        CHECK(it.fixed == expected.fixed && it.samples == expected.samples && it.flags == expected.flags);
        CHECK(it.names == expected.names && it.chain == expected.chain && it.trail == expected.trail);
        CHECK(it.pile == expected.pile && it.line == expected.line && it.wide == expected.wide);
        CHECK(it.urgent.size() == 3 && it.urgent.top() == 9);
    });
}

void fill_lookups(Lookups& it) {
    it.descending = {1, 3, 2};
    it.repeated = {7, 7, 1};
    it.words = {"pear", "apple", "fig"};
    it.counts = {2, 2, 3};
    it.ages = {{"oak", 300}, {"", 0}};
    it.visits = {{1, 9}, {1, 3}};
    it.weights = {{10, 0.5}, {-1, 2}};
    it.edges = {{1, 5}, {1, 4}};
}

TEST(sets_and_maps) {
    round_trip<Lookups>(fill_lookups, [](Lookups& it) {
        Lookups expected;
        fill_lookups(expected);
        CHECK(it.descending == expected.descending && it.repeated == expected.repeated && it.words == expected.words);
        CHECK(it.counts == expected.counts && it.ages == expected.ages && it.visits == expected.visits);
        CHECK(it.weights == expected.weights && it.edges == expected.edges);
    });
}

TEST(sets_and_maps_are_written_in_key_order) {
    cxxray::Manager manager;
    fill_lookups(manager.create<Lookups>("l"));
    const std::string text = written(manager);
    CHECK_HAS(text, "l.descending[0] = 1 ;\nl.descending[1] = 2 ;\n");
    CHECK_HAS(text, "l.words[0] = \"apple\" ;\nl.words[1] = \"fig\" ;\n");
    CHECK_HAS(text, "l.visits[0].second = 9 ;");
    CHECK_HAS(text, "l.edges[0].second = 4 ;");
    CHECK_HAS(refusal(manager, "RESIZE_STL l.descending = 2 ;\nl.descending[0] = 1 ;\nl.descending[1] = 1 ;"),
              "same key");
}

void fill_wrappers(Wrappers& it) {
    it.pair = {1, "one"};
    it.tuple = {'t', 0.25, {8}};
    it.present = 0;
    it.absent.reset();
    it.choice = "chosen";
    it.counter = -5;
    it.nested[{1, 2}] = {std::nullopt, 3, "four"};
}

TEST(pairs_tuples_optionals_variants_and_atomics) {
    round_trip<Wrappers>(fill_wrappers, [](Wrappers& it) {
        Wrappers expected;
        fill_wrappers(expected);
        CHECK(it.pair == expected.pair && it.tuple == expected.tuple && it.present == 0 && !it.absent);
        CHECK(it.choice == expected.choice && it.counter == -5 && it.nested == expected.nested);
    });
}

TEST(iterators) {
    round_trip<Cursors>(
        [](Cursors& it) {
            it.numbers = {1, 2};
            it.chain = {3, 4};
            it.ages = {{"a", 5}, {"b", 6}};
            it.in_vector = it.numbers.begin() + 1;
            it.in_list = std::next(it.chain.begin());
            it.at_end = it.chain.end();
            it.in_map = it.ages.find("b");
        },
        [](Cursors& it) {
            CHECK(it.in_vector == it.numbers.begin() + 1 && it.in_list == std::next(it.chain.begin()));
            CHECK(it.at_end == it.chain.end() && it.in_map == it.ages.find("b"));
        });
}

TEST(a_container_as_an_object_of_its_own) {
    using Table = std::map<std::string, std::vector<int>>;
    round_trip<Table>([](Table& it) { it["row"] = {1}; }, [](Table& it) { CHECK(it.at("row").at(0) == 1); });
}

} // namespace
} // namespace tests::of_library
