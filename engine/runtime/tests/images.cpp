// Load-in-place images. Every round trip in the other files goes through one too.
#include "check.hpp"
#include "models/all.hpp"

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

namespace tests::of_images {
namespace {

using cxxray::Image;
using pointers::Node;

template <class T>
std::string image_of(T& root) {
    cxxray::Manager manager;
    cxxray::ImageAgent agent;
    manager.set_adopts_from_stack(true);
    manager.adopt_reachable(manager.add("root", root));
    return written(manager, &agent);
}

Image loaded(std::string_view bytes, cxxray::Checks checks = cxxray::Checks::all) {
    Image image;
    if (const cxxray::Result result = image.load(bytes, checks); !result) {
        throw cxxray::Error(result.message());
    }
    return image;
}

std::string refused(std::string_view bytes) { return Image().load(bytes).message(); }

std::uint32_t word_at(const std::string& bytes, std::size_t at) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes.at(at), sizeof word);
    return word;
}

std::string with_word(std::string bytes, std::size_t at, std::uint32_t word) {
    std::memcpy(&bytes.at(at), &word, sizeof word);
    return bytes;
}

std::size_t root_offset(const std::string& bytes) { return word_at(bytes, 60); }

TEST(an_image_file_keeps_cycles_and_virtual_functions) {
    classes::Diamond diamond;
    diamond.Root::id = 9;
    pointers::Inward inward;
    inward.self = &inward;
    inward.base = &diamond;
    CHECK_TEXT(cxxray::save_image(inward, "inward.image").message(), "");
    for (const cxxray::Checks checks : {cxxray::Checks::all, cxxray::Checks::trusting}) {
        Image image;
        CHECK_TEXT(image.load_file("inward.image", checks).message(), "");
        const auto* root = image.root<pointers::Inward>();
        CHECK(root != &inward && root->self == root && image.find<pointers::Inward>("root") == root);
        CHECK(root->base->rank() == 3 && root->base->id == 9 && dynamic_cast<classes::Left*>(root->base) != nullptr);
        CHECK(image.root<Node>() == nullptr && !image.find("other") && image.objects().size() == 2);
        CHECK_HAS(image.load_file("missing.image").message(), "cannot read missing.image");
        CHECK_HAS(image.load_file(".").message(), "cannot read .");
        CHECK(image.root<pointers::Inward>() == root);
    }
}

TEST(the_root_of_an_image_is_what_nothing_points_to) {
    cxxray::Manager manager;
    cxxray::ImageAgent agent;
    CHECK(!loaded(written(manager, &agent)).root());
    manager.create<Node>("b").next = &manager.create<Node>("a");
    const Image image = loaded(written(manager, &agent));
    CHECK(image.root<Node>() == image.find<Node>("b") && image.root<Node>()->next == image.find<Node>("a"));
}

TEST(the_end_of_an_array_is_not_the_start_of_its_neighbour) {
    cxxray::Manager source;
    cxxray::ImageAgent agent;
    source.create<double*>("end") = source.create_array<double>(2, "first") + 2;
    source.create_array<double>(2, "second");
    cxxray::Manager target;
    restore(target, written(source, &agent));
    CHECK(named<double*>(target, "end") == &named<double>(target, "first[1]") + 1);
}

TEST(a_refused_restore_of_an_image_names_no_line) {
    Node node;
    cxxray::Manager target;
    int taken = 0;
    target.add("root", taken);
    std::istringstream image(image_of(node));
    const cxxray::Result result = target.restore(image);
    CHECK(result.error && result.error->line() == 0);
    CHECK_HAS(result.message(), "root");
}

TEST(padding_does_not_reach_an_image) {
    std::array<std::string, 2> files;
    for (const std::size_t index : {0U, 1U}) {
        values::Bits bits;
        std::memset(&bits, index == 0 ? 0 : 0xff, sizeof bits);
        bits.ready = 1;
        bits.offset = -2;
        bits.colour = values::green;
        bits.is_on = false;
        bits.wide = 5;
        files[index] = image_of(bits);
    }
    CHECK(files[0] == files[1]);
}

TEST(an_image_holds_its_own_copy_of_a_static) {
    classes::Counter counter;
    classes::Counter::total = 5;
    const std::string bytes = image_of(counter);
    classes::Counter::total = 0;
    CHECK(*loaded(bytes).find<int>("classes::Counter::total") == 5 && classes::Counter::total == 0);
}

TEST(an_image_is_as_aligned_as_its_objects) {
    images::Aligned aligned;
    CHECK(reinterpret_cast<std::uintptr_t>(loaded(image_of(aligned)).root<images::Aligned>()) % 128 == 0);
}

TEST(destructors_do_not_run_on_an_image) {
    images::Graveyard yard;
    yard.row = std::vector<images::Mortal>(2);
    yard.single = std::make_unique<images::Mortal>();
    yard.shared = std::make_shared<images::Mortal>();
    for (images::Mortal* mortal :
         {&yard.member, &yard.row[1], &yard.maybe.emplace(), yard.single.get(), yard.shared.get()}) {
        mortal->name = "too long for the buffer inside a string";
        mortal->owned = new int(3);
    }
    int deaths = images::Mortal::deaths();
    CHECK(*loaded(image_of(yard)).root<images::Graveyard>()->row[1].owned == 3);
    CHECK(images::Mortal::deaths() == deaths);

    // A list cannot be freed without them, so its elements are emptied first.
    yard.chain.emplace_back().owned = new int(4);
    CHECK(*loaded(image_of(yard)).root<images::Graveyard>()->chain.front().owned == 4);
    CHECK(images::Mortal::deaths() == ++deaths);
}

TEST(the_containers_of_an_image_can_change) {
    classes::Drawing drawing;
    drawing.shapes.push_back(std::make_unique<classes::Square>());
    const Image image = loaded(image_of(drawing));
    auto& shapes = image.root<classes::Drawing>()->shapes;
    shapes[0]->label.append(100, 'x');
    for (int count = 0; count < 20; ++count) {
        shapes.push_back(std::make_unique<classes::Square>());
    }
    CHECK(shapes[0]->label.size() == 100 && shapes[0]->area() == 0);
}

TEST(members_that_an_image_does_not_hold_are_constructed) {
    images::Cached cached{1, 2, {3}, nullptr, "short", &cached};
    const Image image = loaded(image_of(cached));
    auto& copy = *image.root<images::Cached>();
    CHECK(copy.value == 1 && copy.name == "short" && copy.peer == &copy);
    CHECK(copy.scratch == 4 && copy.cache == std::vector{1, 2} && copy.callback() == 7);
    copy.cache.resize(1000);
}

TEST(keys_in_an_image_are_compared_once_their_pointers_work) {
    images::Ranking ranking;
    ranking.nodes = {{1, nullptr}, {3, nullptr}, {2, nullptr}};
    for (const Node& node : ranking.nodes) {
        ranking.names[&node] = std::to_string(node.value);
    }
    ranking.last = std::prev(ranking.names.end());
    ranking.favourite = &ranking.names.begin()->second;
    const Image image = loaded(image_of(ranking));
    const auto& copy = *image.root<images::Ranking>();
    CHECK(copy.names.begin()->first == &copy.nodes[1] && copy.favourite == &copy.names.begin()->second);
    CHECK(copy.last == std::prev(copy.names.end()) && copy.last->second == "1");
}

TEST(post_load_hooks_see_the_whole_graph) {
    images::Hooked other{1, nullptr};
    images::DerivedHooked root{{3, &other}, {{2, &other}}};
    other.next = &root;
    const std::string bytes = image_of(root);
    static std::string calls;
    cxxray::set_post_load<images::Hooked>([](images::Hooked& hooked) {
        calls += std::to_string(hooked.value) + ">" + std::to_string(hooked.next->value) + " ";
    });
    cxxray::set_post_load<images::DerivedHooked>([](images::DerivedHooked& /*derived*/) { calls += "derived"; });
    loaded(bytes);
    CHECK_TEXT(calls, "1>3 2>1 3>1 derived");
    cxxray::set_post_load<images::DerivedHooked>([](auto& /*derived*/) { throw cxxray::Error("not today"); });
    CHECK_TEXT(refused(bytes), "not today");
}

TEST(what_could_not_be_loaded_is_not_saved) {
    struct Unregistered : classes::Root {};
    Unregistered stranger;
    pointers::Inward inward;
    inward.virtual_base = &stranger;
    CHECK_HAS(cxxray::save_image(inward, "unsaved.image").message(), "root.virtual_base: ");
    CHECK_HAS(cxxray::save_image<classes::Root>(stranger, "unsaved.image").message(), "is unknown; export it");
    CHECK(!std::ifstream("unsaved.image"));

    images::Unmade unmade;
    unmade.list.emplace_back(1);
    CHECK_THROWS(image_of(unmade), "root.list[0].part: vtable pointers are copied from a prototype");
    CHECK_THROWS(image_of(unmade.list[0].part), "set_factory<images::Stubborn>");
    cxxray::set_factory<images::Stubborn>([] { return images::Stubborn(0); });
    CHECK(loaded(image_of(unmade.list[0].part)).root<images::Stubborn>()->twice() == 2);
}

TEST(an_image_that_does_not_fit_is_refused_with_the_cause) {
    std::array<Node, 2> nodes{};
    images::Counted counted{2, nodes.data()};
    const std::string bytes = image_of(counted);
    const std::size_t root = root_offset(bytes);
    CHECK(loaded(bytes).root<images::Counted>()->nodes[1].next == nullptr);

    CHECK_HAS(refused(""), "this is not an image");
    CHECK_HAS(refused("// Variable Declarations."), "this is not an image");
    CHECK_HAS(refused(with_word(bytes, 8, 2)), "the image has version 2");
    CHECK_HAS(refused(std::string(bytes).replace(16, 7, std::string("wasm32\0", 7))), "the image is for wasm32, ");
    CHECK_HAS(refused(bytes + "\n"), "but has " + std::to_string(bytes.size() + 1));
    CHECK_HAS(refused(std::string(bytes).replace(bytes.find("Counted"), 1, "M")), "holds a images::Mounted");
    CHECK_HAS(refused(with_word(bytes, 88 + 4, static_cast<std::uint32_t>(root + 1))), "misaligned");
    CHECK_HAS(refused(with_word(bytes, root, 3)), "the [Length] of a images::Counted::nodes is 3, but it leads to 2");
    const std::size_t pointer = root + offsetof(images::Counted, nodes);
    for (const std::uint32_t target : {word_at(bytes, pointer) + 1, static_cast<std::uint32_t>(root), 1U << 30U}) {
        CHECK_HAS(refused(with_word(bytes, pointer, target)), "nothing of its type lies at that offset");
    }
    images::Aligned flagged;
    const std::string flag = image_of(flagged);
    CHECK_HAS(refused(with_word(flag, root_offset(flag), 2)), "a bool is neither 0 nor 1");
}

TEST(a_pointer_with_one_wrong_bit_leads_to_an_object_or_is_refused) {
    std::array<Node, 2> nodes{};
    nodes[0].next = &nodes[1];
    const std::string bytes = image_of(nodes);
    const std::size_t root = root_offset(bytes);
    const std::size_t pointer = root + offsetof(Node, next);
    // Bit 31 means "one past", and the other node is the last.
    constexpr std::size_t past_end_bit = 31;
    for (std::size_t bit = 0; bit < 8 * sizeof(void*); ++bit) {
        const std::size_t at = pointer + (bit / 32 * 4);
        const std::uint32_t word = word_at(bytes, at) ^ (1U << (bit % 32));
        const bool is_sound = bit == past_end_bit || (bit < 32 && (word == 0 || word == root));
        CHECK(refused(with_word(bytes, at, word)).empty() == is_sound);
    }
}

void fill(images::Everything& it, Node* nodes) {
    it.tagged.set_text("too long for the buffer inside a string");
    it.chooser.which = 1;
    it.chooser.choice.address = &it.chooser.target;
    it.sequences.samples = {1, 2};
    it.sequences.flags = {true, false};
    it.sequences.names = {"a", "b"};
    it.sequences.trail = {1};
    it.sequences.urgent.push(1);
    it.lookups.descending = {1, 2};
    it.lookups.words = {"x", "y"};
    it.lookups.visits = {{1, 2}, {1, 3}};
    it.wrappers.choice = "text";
    it.wrappers.nested[{1, 2}] = {std::nullopt, 3, "four"};
    it.cursors.numbers = {1, 2};
    it.cursors.ages = {{"a", 1}};
    it.cursors.in_vector = it.cursors.numbers.begin();
    it.cursors.at_end = it.cursors.chain.end();
    it.cursors.in_map = it.cursors.ages.begin();
    it.inward.chain = {1};
    it.inward.in_list = &it.inward.chain.front();
    it.inward.virtual_base = &it.inward.diamond;
    it.inward.untyped = &it;
    it.texts.literal = "literal";
    it.owners.count = 1;
    it.owners.many = std::make_unique<double[]>(2);
    it.owners.first = it.owners.same = std::make_shared<pointers::Owned>();
    it.owners.first->parent = it.owners.first;
    it.roots.push_back(std::make_unique<classes::Diamond>());
    it.roots.push_back(std::make_unique<classes::Left>());
    it.chosen = {it.roots[0].get(), it.roots[1].get()};
    it.counted = {2, nodes};
    it.cached.peer = &it.cached;
}

/// Reads every value and follows every pointer, so that the sanitizers see any that is wrong.
class Prober : public cxxray::Visitor {
    void visit(const cxxray::Ref& value, const std::string& /*path*/) override {
        const cxxray::Type& type = value.type();
        if (type.kind == cxxray::Kind::pointer && type.element->kind == cxxray::Kind::record) {
            const cxxray::Ref target = value.target();
            const classes::Root* root = target ? target.as<classes::Root>() : nullptr;
            CHECK(root == nullptr || root->rank() == 0 || root->rank() == 3);
        } else if (type.kind == cxxray::Kind::boolean || type.kind == cxxray::Kind::string) {
            CHECK(!value.text().empty());
        }
    }
};

TEST(a_cut_or_damaged_image_never_crashes) {
    std::array<Node, 2> nodes{};
    nodes[0].next = &nodes[1];
    const auto everything = std::make_unique<images::Everything>();
    fill(*everything, nodes.data());
    const std::string bytes = image_of(*everything);
    CHECK(image_of(*loaded(bytes).root<images::Everything>()) == bytes);

    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK(!refused(bytes.substr(0, size)).empty());
    }
    const char* factor = std::getenv("CXXRAY_ROUNDS"); // NOLINT(concurrency-mt-unsafe): the tests have one thread.
    const std::size_t rounds = 1000 * (factor == nullptr ? 1 : std::stoul(factor));
    std::mt19937 random(1);
    const auto below = [&](std::size_t limit) { return static_cast<std::uint32_t>(random() % limit); };
    std::size_t refusals = 0;
    for (std::size_t round = 0; round < rounds; ++round) {
        std::string damaged = bytes;
        for (std::size_t count = 1 + below(2); count > 0; --count) {
            // Most of the file is zeros that mean nothing, so the damage goes near the other bytes.
            const std::size_t near = bytes.find_first_not_of('\0', below(word_at(bytes, 80)));
            const std::size_t at = std::min(near, bytes.size() - 4);
            const std::uint32_t old = word_at(bytes, at);
            const std::array<std::uint32_t, 6> words = {
                0, old + 1, old ^ (1U << below(32)), below(bytes.size()), below(bytes.size()) & ~7U, below(UINT32_MAX)};
            damaged = with_word(damaged, at, words[below(words.size())]);
        }
        Image image;
        refusals += image.load(damaged) ? 0 : 1;
        for (const cxxray::Allocation& object : image.objects()) {
            Prober prober;
            cxxray::walk(object.ref(), prober);
        }
    }
    CHECK(refusals > rounds / 3 && refusals < rounds);
}

} // namespace
} // namespace tests::of_images
