// Access, inheritance, statics and templates make no difference to a checkpoint.
#include "models/classes.hpp"
#include "check.hpp"

namespace tests::of_classes {
namespace {

using namespace classes;

TEST(private_members_types_and_bases) {
    round_trip<Guarded>([](Guarded& it) { it.set(7); }, [](Guarded& it) { CHECK(it.is(7)); });
    round_trip<Secretive>([](Secretive& it) { it.set(8); }, [](Secretive& it) { CHECK(it.is(8)); });
}

TEST(virtual_bases_and_shadowed_names) {
    round_trip<Diamond>(
        [](Diamond& it) {
            it.Root::id = 1;
            it.Left::side = 2;
            it.Right::side = 3;
            it.id = 4;
        },
        [](Diamond& it) { CHECK(it.Root::id == 1 && it.Left::side == 2 && it.Right::side == 3 && it.id == 4); });
    cxxray::Manager manager;
    manager.create<Diamond>("d");
    CHECK_HAS(written(manager),
              "d.classes::Root::id = 0 ;\nd.classes::Left::side = 0 ;\nd.classes::Right::side = 0 ;\nd.id = 0 ;\n");
    CHECK_HAS(refusal(manager, "d.side = 1 ;"), "ambiguous");
}

TEST(a_base_that_occurs_twice) {
    round_trip<Twice>(
        [](Twice& it) {
            it.Front::serial = 1;
            it.Back::serial = 2;
        },
        [](Twice& it) { CHECK(it.Front::serial == 1 && it.Back::serial == 2); });
}

TEST(abstract_classes_and_factories) {
    cxxray::set_factory<Circle>([] { return Circle(0); });
    round_trip<Drawing>(
        [](Drawing& it) {
            auto square = std::make_unique<Square>();
            square->side = 2;
            square->label = "square";
            it.shapes.push_back(std::move(square));
            it.shapes.push_back(std::make_unique<Circle>(1));
            it.circles = {Circle(2), Circle(3)};
            it.selected = &it.circles[1];
        },
        [](Drawing& it) {
            CHECK(it.shapes.at(0)->area() == 4 && it.shapes.at(0)->label == "square" && it.shapes.at(1)->area() == 3);
            CHECK(it.circles.at(0).area() == 12 && it.selected == &it.circles.at(1) && it.selected->area() == 27);
        });
}

TEST(what_cannot_be_made_is_restored_in_place_only) {
    cxxray::Manager manager;
    Unmakeable existing(1);
    manager.add("existing", existing);
    restore(manager, "existing.value = 2 ;");
    CHECK(existing.value == 2);
    CHECK_HAS(refusal(manager, "classes::Unmakeable other ;"), "set_factory<classes::Unmakeable>");
    CHECK_HAS(refusal(manager, "classes::Shape shape ;"), "is abstract");
}

TEST(statics_are_saved_and_constants_are_not) {
    for (cxxray::Agent* agent : agents()) {
        cxxray::Manager manager;
        manager.create<Counter>("counter");
        Counter::total = 3;
        Counter::hidden_total() = 4;
        const std::string text = written(manager, agent);
        CHECK(text.find("limit") == std::string::npos && text.find("scale") == std::string::npos);
        Counter::total = Counter::hidden_total() = 0;
        restore(manager, text);
        CHECK(Counter::total == 3 && Counter::hidden_total() == 4);
    }
    cxxray::Manager manager;
    CHECK(manager.ref("classes::Counter::limit").get<int>() == Counter::limit);
    CHECK(manager.ref("classes::Counter::scale").get<double>() == Counter::scale);
    CHECK(manager.ref("classes::Counter::hidden_limit_").get<int>() == 7);
    CHECK_HAS(refusal(manager, "classes::Counter::limit = 1 ;"), "constant");
}

TEST(const_members_and_references) {
    for (cxxray::Agent* agent : agents()) {
        int outside = 5;
        Fixed source(9, outside);
        cxxray::Manager writer;
        writer.add("outside", outside);
        writer.add("fixed", source);

        int other_outside = 0;
        const auto target = std::make_unique<Fixed>();
        cxxray::Manager reader;
        reader.add("outside", other_outside);
        reader.add("fixed", *target);
        restore(reader, written(writer, agent));
        CHECK(target->serial == 9 && &target->bound == &other_outside && target->bound == 5);
        CHECK_HAS(refusal(reader, "fixed.bound = NULL ;"), "NULL does not suit");
    }
}

TEST(templates_with_any_arguments) {
    round_trip<Templates>(
        [](Templates& it) {
            it.near.values[1] = 0.5F;
            it.far.values[1].values[0] = "deep";
            it.wrapped.inside = {1, 2};
        },
        [](Templates& it) {
            CHECK(it.near.values[1] == 0.5F && it.far.values[1].values[0] == "deep");
            CHECK(it.wrapped.inside == std::vector{1, 2});
        });
    round_trip<Readings<Readings<std::string, 1>, 2, Unit::foot>>(
        [](auto& it) { it.values[0].values[0] = "a"; }, [](auto& it) { CHECK(it.values[0].values[0] == "a"); });
}

TEST(statics_of_a_template) {
    cxxray::Manager manager;
    manager.create<Templates>("t");
    restore(manager, "t.wrapped.made = 2 ;\nt.wrapped.freed = 1 ;");
    CHECK(Wrapper<std::vector, int>::made == 2 && Wrapper<std::vector, int>::freed == 1);
}

TEST(a_container_as_a_base) {
    round_trip<Path>(
        [](Path& it) {
            it.assign({4, 5});
            it.is_closed = true;
        },
        [](Path& it) { CHECK(it.size() == 2 && it.at(1) == 5 && it.is_closed); });
}

struct RingAdapter : cxxray::SequenceAdapter<Ring<double>> {
    static std::size_t size(const Ring<double>& ring) { return static_cast<std::size_t>(ring.count()); }
    static void resize(Ring<double>& ring, std::size_t size) { ring.set_count(static_cast<int>(size)); }
    static constexpr std::size_t capacity = 4;
};

TEST(an_adapter_makes_a_sequence) {
    cxxray::register_sequence<Ring<double>, RingAdapter>();
    round_trip<Recorder>(
        [](Recorder& it) {
            it.samples.rotate();
            it.samples.set_count(2);
            it.samples[1] = 2.5;
        },
        [](Recorder& it) { CHECK(it.samples.count() == 2 && it.samples[1] == 2.5); });
    cxxray::Manager manager;
    manager.create<Recorder>("r");
    CHECK_HAS(written(manager), "RESIZE_STL r.samples = 0 ;");
    CHECK_HAS(refusal(manager, "RESIZE_STL r.samples = 5 ;"), "holds at most 4");
}

} // namespace
} // namespace tests::of_classes
