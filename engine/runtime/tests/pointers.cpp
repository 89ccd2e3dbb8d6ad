// Pointers of every sort lead to the same places after a restore.
#include "models/pointers.hpp"
#include "check.hpp"

namespace tests::of_pointers {
namespace {

using namespace pointers;

void point_inward(Inward& it) {
    it.numbers = {1, 2};
    it.chain = {3, 4};
    it.ages = {{"a", 5}, {"b", 6}};
    it.self = &it;
    it.element = &it.position[1];
    it.past_end = std::end(it.position);
    it.whole = &it.position;
    it.in_vector = &it.numbers[1];
    it.in_list = &it.chain.back();
    it.in_map = &it.ages["b"];
    it.indirect = &it.in_list;
    it.base = &it.diamond;
    it.virtual_base = &it.diamond;
    it.repeated_base = static_cast<classes::Back*>(&it.twice);
    it.untyped = &it.numbers;
}

TEST(pointers_into_members_containers_and_bases) {
    round_trip<Inward>(point_inward, [](Inward& it) {
        CHECK(it.self == &it && it.element == &it.position[1] && it.past_end == std::end(it.position));
        CHECK(it.whole == &it.position && it.indirect == &it.in_list && it.untyped == &it.numbers);
        CHECK(it.in_vector == &it.numbers.at(1) && it.in_list == &it.chain.back() && it.in_map == &it.ages.at("b"));
        CHECK(it.base == &it.diamond && it.virtual_base == &it.diamond && it.virtual_base->rank() == 3);
        CHECK(it.repeated_base == static_cast<classes::Back*>(&it.twice));
    });
    cxxray::Manager manager;
    point_inward(manager.create<Inward>("i"));
    CHECK_HAS(written(manager), "i.in_map = &i.ages[1].second ;\ni.indirect = &i.in_list ;\ni.base = &i.diamond ;\n");
}

TEST(c_strings) {
    for (cxxray::Agent* agent : agents()) {
        cxxray::Manager source;
        auto& texts = source.create<Texts>("texts");
        texts.literal = "a \"literal\" \xff";
        texts.into_buffer = &texts.buffer[1];
        texts.null = nullptr;
        cxxray::Manager target;
        restore(target, written(source, agent));
        const auto& restored = named<Texts>(target, "texts");
        CHECK_TEXT(restored.literal, texts.literal);
        CHECK(restored.into_buffer == &restored.buffer[1] && restored.null == nullptr);
    }
}

TEST(smart_pointers_keep_their_sharing) {
    round_trip<Owners>(
        [](Owners& it) {
            it.single = std::make_unique<int>(1);
            it.count = 2;
            it.many = std::make_unique<double[]>(4);
            it.many[3] = 2.5;
            it.first = it.same = std::make_shared<Owned>();
            it.first->value = 3;
            const auto child = std::make_shared<Owned>();
            child->parent = it.first;
            it.child = child;
            it.alias = std::shared_ptr<int>(it.first, &it.first->value);
            it.expired = std::make_shared<Owned>();
            it.observer = it.first.get();
        },
        [](Owners& it) {
            CHECK(*it.single == 1 && it.many[3] == 2.5 && it.expired.expired());
            CHECK(it.first == it.same && it.first.use_count() == 3 && it.observer == it.first.get());
            CHECK(it.alias.get() == &it.first->value && *it.alias == 3);
            CHECK(it.child.use_count() == 1);
            CHECK(it.child->parent.lock() == it.first);
            CHECK(it.first->shared_from_this() == it.first);
        });
}

void stock(Farm& it) {
    it.animals = {new classes::Diamond, new classes::Root, new classes::Left};
    it.animals[0]->id = 7;
    it.fed = {it.animals[0], it.animals[2]};
    it.field_count = 3;
    it.fields = new double[3]{1, 2, 3};
}

TEST(objects_made_by_new_are_adopted_by_dynamic_type) {
    round_trip<Farm>(stock, [](Farm& it) {
        CHECK(it.animals.size() == 3 && it.animals.at(0)->rank() == 3 && it.animals.at(0)->id == 7);
        CHECK(dynamic_cast<classes::Left*>(it.animals.at(2)) != nullptr && it.fields[2] == 3);
        CHECK(it.fed == std::set{it.animals.at(0), it.animals.at(2)});
    });
}

TEST(adopted_objects_are_restored_in_place) {
    Farm farm;
    stock(farm);
    const std::vector<classes::Root*> before = farm.animals;
    cxxray::Manager manager;
    CHECK(manager.adopt_reachable(manager.add("farm", farm)) == 4);
    const std::string text = written(manager);
    farm.animals[0]->id = 0;
    restore(manager, text);
    CHECK(farm.animals == before && farm.animals[0]->id == 7);
}

TEST(an_audit_lists_stray_and_assumed_pointers) {
    const auto stray = std::make_unique<Node>();
    Node head{1, stray.get()};
    cxxray::Manager manager;
    manager.add("head", head);
    CHECK_TEXT(manager.audit().unmanaged.at(0).path(), "head.next");
    CHECK_THROWS(written(manager), "head.next: the pointer leads outside managed memory");
    manager.adopt_reachable(&head);
    CHECK(manager.audit().unmanaged.empty());
    CHECK(manager.audit().assumed_single == std::vector<std::string>{"head.next"});
}

TEST(named_roots_bring_what_they_reach) {
    cxxray::Manager manager;
    auto& first = manager.create<Node>("first");
    first.next = &manager.create<Node>();
    first.next->next = &first;
    manager.create<Node>("apart");
    std::ostringstream stream;
    CHECK(manager.write(stream, {"first"}));
    CHECK_HAS(stream.str(), "pointers::Node first ;\npointers::Node trick_local_0 ;\n\n");
    CHECK(stream.str().find("apart") == std::string::npos);
    CHECK_HAS(manager.write(stream, {"absent"}).message(), "nothing is named 'absent'");
}

} // namespace
} // namespace tests::of_pointers
