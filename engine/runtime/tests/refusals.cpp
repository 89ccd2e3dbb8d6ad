// A write that could not be restored is refused, with the line that mends it.
#include "check.hpp"
#include "models/doubtful.hpp"

namespace tests::of_refusals {
namespace {

using namespace doubtful;

template <class T>
std::string verdict_on(T& object) {
    cxxray::Manager manager;
    manager.adopt_reachable(manager.add("it", object));
    std::ostringstream stream;
    const cxxray::Result result = manager.write(stream);
    CHECK(result || stream.str().empty());
    return result.message();
}

template <class T>
std::string verdict_with(T* Guesses::* member, T* target) {
    Guesses guesses;
    guesses.*member = target;
    return verdict_on(guesses);
}

TEST(a_pointer_that_may_lead_to_an_array_needs_a_length) {
    std::vector<double> numbers(4);
    std::vector<Point> points(4);
    CHECK_HAS(verdict_with(&Guesses::number, numbers.data()), "`doubtful::Guesses::number // [Length(1)]`");
    CHECK_HAS(verdict_with(&Guesses::indexed, points.data()),
              "it.indexed: it seems to lead to an array, since it is indexed");
    CHECK_HAS(verdict_with(&Guesses::corners, points.data()), "`doubtful::Guesses::corners // [Length(corner_count)]`");
    CHECK_TEXT(verdict_with(&Guesses::one, numbers.data()), "");
    CHECK_TEXT(verdict_with(&Guesses::single, points.data()), "");
}

TEST(a_text_that_nothing_is_known_to_free_is_refused) {
    std::vector<char> text{'a', '\0'};
    CHECK_HAS(verdict_with(&Guesses::text, text.data()), "it.text: nothing says who frees this text");
}

TEST(a_pointer_to_memory_that_a_restore_could_not_make_is_refused) {
    static Point variable;
    static const Point constant{7};
    CHECK_HAS(verdict_with(&Guesses::single, &variable), "a variable that the exported headers do not declare");
    CHECK_HAS(verdict_with(&Guesses::single, const_cast<Point*>(&constant)), "register that doubtful::Point");
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    CHECK_HAS(verdict_with(&Guesses::single, reinterpret_cast<Point*>(64)), "it.single: the pointer is not valid");
}

TEST(a_member_that_is_not_reflected_must_be_empty_or_have_no_state) {
    Listener listener;
    CHECK_TEXT(verdict_on(listener), "");
    listener.callback = [] {};
    CHECK_HAS(verdict_on(listener), "it.callback: it cannot be saved");
    CHECK_HAS(verdict_on(listener), "`doubtful::Listener::callback // **`");
}

TEST(a_comparator_with_state_is_refused) {
    Ordered ordered;
    CHECK_HAS(verdict_on(ordered), "it.queue: its comparator or hash has state");
    CHECK_HAS(verdict_on(ordered), "\nit.set: its comparator or hash has state");
}

TEST(each_member_at_fault_has_one_line) {
    std::vector<double> numbers(1);
    std::vector<Point> points(1);
    std::vector<Guesses> many(100);
    for (Guesses& guesses : many) {
        guesses.number = numbers.data();
        guesses.indexed = points.data();
    }
    const std::string message = verdict_on(many);
    CHECK(std::count(message.begin(), message.end(), '\n') == 1);
    CHECK_HAS(message, "also at it[1].number, it[2].number, it[3].number and 96 more");
}

} // namespace
} // namespace tests::of_refusals
