// A restore makes what the classes can free, changes all or nothing, and keeps nothing for ever.
#include "check.hpp"
#include "models/doubtful.hpp"

namespace tests::of_ownership {
namespace {

using namespace doubtful;

template <class T>
std::string file_of(T& object) {
    cxxray::Manager manager;
    manager.adopt_reachable(manager.add("it", object));
    return written(manager);
}

template <class T>
cxxray::Result restore_to(T& object, const std::string& file) {
    cxxray::Manager manager;
    manager.adopt_reachable(manager.add("it", object));
    return manager.restore_text(file);
}

TEST(a_text_comes_from_the_allocator_that_its_class_frees_with) {
    Named source("a longer name");
    Named target;
    CHECK(restore_to(target, file_of(source)) && restore_to(target, file_of(source)));
    CHECK_TEXT(target.name(), "a longer name");
}

TEST(a_block_comes_from_the_allocator_that_its_class_frees_with) {
    Blocks source;
    source.count = 2;
    source.from_malloc = static_cast<int*>(std::calloc(2, sizeof(int)));
    source.from_new = new int[2]{3, 4};
    Blocks target;
    CHECK(restore_to(target, file_of(source)) && target.from_malloc[1] == 0 && target.from_new[1] == 4);
}

TEST(a_block_from_an_unknown_allocator_is_kept_or_refused) {
    Pooled source(2);
    source.block[1] = 5;
    Pooled same(2);
    const int* before = same.block;
    CHECK(restore_to(same, file_of(source)) && same.block == before && same.block[1] == 5);
    Pooled shorter(1);
    CHECK_HAS(restore_to(shorter, file_of(source)).message(), "`doubtful::Pooled::block // [Allocator(new[])]`");
    CHECK(shorter.count == 1);
}

TEST(a_pointer_into_a_string_keeps_its_place) {
    for (const char* line : {"short", "too long for the buffer inside a string"}) {
        Reader source{line};
        source.cursor = &source.line[3];
        Reader target;
        CHECK(restore_to(target, file_of(source)) && target.cursor == &target.line.at(3));
    }
}

TEST(nothing_is_written_through_a_pointer_to_const) {
    Viewer source{std::make_shared<Point>(Point{1})};
    const auto other = std::make_shared<Point>(Point{2});
    Viewer target{other};
    CHECK(restore_to(target, file_of(source)) && target.shared->x == 1 && other->x == 2);
}

void stock(Shelf& shelf, int count) {
    const auto size = static_cast<std::size_t>(count);
    shelf.before = count;
    shelf.row.resize(size);
    shelf.line.resize(size);
    shelf.chain.resize(size);
    shelf.grid.assign(size, shelf.row);
    shelf.table[count].value = count;
    shelf.first = shelf.row.data();
}

TEST(whichever_constructor_throws_nothing_has_changed) {
    Shelf source;
    stock(source, 3);
    source.maybe.emplace();
    source.owned = std::make_unique<Fragile>();
    const std::string file = file_of(source);
    for (int budget = 0;; ++budget) {
        Shelf target;
        stock(target, 1);
        const std::string before = file_of(target);
        Fragile::budget = budget;
        bool is_restored = false;
        try {
            is_restored = restore_to(target, file);
        } catch (const std::runtime_error& error) {
            CHECK_TEXT(error.what(), "out of budget");
        }
        const bool has_thrown = std::exchange(Fragile::budget, -1) < 0;
        CHECK(is_restored != has_thrown);
        CHECK_TEXT(file_of(target), has_thrown ? before : file);
        if (!has_thrown) {
            CHECK(budget > 10);
            break;
        }
    }
}

TEST(repeated_restores_do_not_pile_up_objects) {
    cxxray::Manager manager;
    auto& first = manager.create<Counted>("first");
    first.label = "a label";
    first.owned = std::make_unique<Counted>();
    first.other = &manager.create<Counted>();
    const std::string file = written(manager);
    const auto after_three_more = [&] {
        for (int round = 0; round < 3; ++round) {
            restore(manager, file);
        }
        return std::pair(Counted::alive, named<Counted>(manager, "first").label);
    };
    const auto early = after_three_more();
    CHECK(after_three_more() == early);
}

TEST(the_result_lists_the_members_that_the_file_did_not_give) {
    Reader reader;
    CHECK(restore_to(reader, "it.line = \"a\" ;").not_given == std::vector<std::string>{"doubtful::Reader::cursor"});
    CHECK(restore_to(reader, file_of(reader)).not_given.empty());
}

} // namespace
} // namespace tests::of_ownership
