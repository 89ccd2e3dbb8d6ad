// Seeded random values, graphs and damage.
#include "../cxxray/src/memory/values.hpp"
#include "check.hpp"
#include "models/all.hpp"

#include <cmath>
#include <cstdlib>
#include <random>

namespace tests::of_properties {
namespace {

using pointers::Vertex;

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(engine_() % limit); }

    /// Any value but a NaN, with extremes far more often than chance would have them.
    template <class Float>
    Float real() {
        using Limits = std::numeric_limits<Float>;
        const std::array<Float, 6> extremes = {
            0, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), 1};
        const int range = Limits::max_exponent - Limits::min_exponent + Limits::digits;
        const int exponent = Limits::max_exponent - 65 - static_cast<int>(below(static_cast<std::size_t>(range)));
        const Float size =
            below(8) == 0 ? extremes[below(extremes.size())] : std::ldexp(static_cast<Float>(bits()), exponent);
        return below(2) == 0 ? size : -size;
    }

    std::string text() {
        constexpr std::string_view awkward = "\\\"fx0\xff\xc3\xa9\n;/*u";
        std::string value(below(12), '\0');
        for (char& character : value) {
            character = below(2) == 0 ? awkward[below(awkward.size())] : static_cast<char>(bits());
        }
        return value;
    }

private:
    std::mt19937_64 engine_;
};

/// CXXRAY_ROUNDS makes a longer run.
std::uint64_t rounds(std::uint64_t usual) {
    const char* factor = std::getenv("CXXRAY_ROUNDS"); // NOLINT(concurrency-mt-unsafe)
    return factor == nullptr ? usual : usual * std::stoull(factor);
}

template <class Float>
bool is_same_float(Float left, Float right) {
    return left == right && std::signbit(left) == std::signbit(right);
}

TEST(random_numbers_come_back_exactly) {
    Random random(1);
    std::vector<values::Numbers> numbers(rounds(200));
    for (values::Numbers& it : numbers) {
        it.huge = static_cast<long long>(random.bits()) / (1LL << random.below(63));
        it.huge_count = random.bits() >> random.below(64);
        it.single = random.real<float>();
        it.twice = random.real<double>();
        it.extended = random.real<long double>();
    }
    for (cxxray::Agent* agent : agents()) {
        cxxray::Manager manager;
        manager.create<std::vector<values::Numbers>>("numbers") = numbers;
        restore(manager, written(manager, agent));
        const auto& restored = named<std::vector<values::Numbers>>(manager, "numbers");
        const auto is_same = [](const values::Numbers& left, const values::Numbers& right) {
            return left.huge == right.huge && left.huge_count == right.huge_count &&
                   is_same_float(left.single, right.single) && is_same_float(left.twice, right.twice) &&
                   is_same_float(left.extended, right.extended);
        };
        CHECK(std::equal(numbers.begin(), numbers.end(), restored.begin(), restored.end(), is_same));
    }
}

template <class Number, class Make>
void check_run(Make make) {
    std::vector<Number> numbers(rounds(300));
    std::generate(numbers.begin(), numbers.end(), make);
    cxxray::Manager manager;
    manager.create<std::vector<Number>>("numbers") = numbers;
    std::stringstream stream;
    CHECK(manager.write(stream) && manager.restore(stream));
    CHECK(named<std::vector<Number>>(manager, "numbers") == numbers);
}

TEST(random_runs_of_numbers_come_back_exactly) {
    Random random(3);
    const auto ordinary = [&] {
        return std::ldexp(static_cast<double>(random.bits()), -static_cast<int>(random.below(80)));
    };
    check_run<double>([&] { return random.below(2) == 0 ? -ordinary() : random.real<double>(); });
    check_run<float>([&] { return random.below(2) == 0 ? static_cast<float>(ordinary()) : random.real<float>(); });
    check_run<std::uint64_t>([&] { return random.bits() >> random.below(3); });
    check_run<short>([&] { return static_cast<short>(random.bits()); });
}

TEST(a_run_of_numbers_is_checked_like_any_statement) {
    cxxray::Manager manager;
    const auto& bytes = manager.create<std::uint8_t[4]>("b");
    const std::string start = "b[0] = 1 ;\nb[1] = 2 ;\nb[2] = 3 ;\n";
    CHECK_HAS(refusal(manager, start + "b[3] = 256 ;\n"), "line 4, column 8: b[3]: '256' is out of range");
    CHECK_HAS(refusal(manager, start + "b[3] = -1 ;\n"), "out of range");
    CHECK_HAS(refusal(manager, start + "b[9] = 1 ;\n"), "line 4, column 3: b[9]: index 9 is out of range");
    restore(manager, start + "b[3] = 0x10 ;\n");
    CHECK(bytes[2] == 3 && bytes[3] == 16);
}

/// Makes vertices that are all listed in the edges of one named `root`.
const Vertex& make_graph(cxxray::Manager& manager, Random& random) {
    auto& root = manager.create<Vertex>("root");
    for (std::size_t count = 1 + random.below(8); count > 0; --count) {
        root.edges.push_back(&manager.create<Vertex>(random.below(2) == 0 ? "" : "v" + std::to_string(count)));
    }
    const auto any = [&] { return root.edges[random.below(root.edges.size())]; };
    for (Vertex* vertex : root.edges) {
        vertex->weight = random.real<double>();
        vertex->name = random.text();
        vertex->watched = random.below(2) == 0 ? nullptr : &any()->weight;
        vertex->token = random.below(2) == 0 ? any()->token : std::make_shared<int>(static_cast<int>(random.below(99)));
        for (std::size_t count = random.below(4); count > 0; --count) {
            vertex->edges.push_back(random.below(5) == 0 ? nullptr : any());
            vertex->notes[static_cast<int>(random.below(9))] = random.text();
        }
    }
    return root;
}

void check_same_graph(const Vertex& left, const Vertex& right) {
    CHECK(left.edges.size() == right.edges.size());
    std::map<const void*, const void*> twin = {{nullptr, nullptr}};
    for (std::size_t index = 0; index < left.edges.size(); ++index) {
        const Vertex* one = left.edges[index];
        const Vertex* other = right.edges.at(index);
        twin[one] = other;
        twin.emplace(one->token.get(), other->token.get());
    }
    for (std::size_t index = 0; index < left.edges.size(); ++index) {
        const Vertex& one = *left.edges[index];
        const Vertex& other = *right.edges[index];
        const auto are_twins = [&](const void* first, const void* second) { return twin.at(first) == second; };
        CHECK(is_same_float(one.weight, other.weight) && one.name == other.name && one.notes == other.notes);
        CHECK(std::equal(one.edges.begin(), one.edges.end(), other.edges.begin(), other.edges.end(), are_twins));
        // A vertex starts with its weight.
        CHECK(are_twins(one.watched, other.watched) && are_twins(one.token.get(), other.token.get()));
        CHECK(one.token.use_count() == other.token.use_count() && (!one.token || *one.token == *other.token));
    }
}

TEST(random_graphs_keep_their_shape) {
    for (std::uint64_t seed = 0; seed < rounds(45); ++seed) {
        Random random(seed);
        cxxray::Agent* agent = agents()[seed % agents().size()];
        cxxray::Manager source;
        const Vertex& root = make_graph(source, random);
        const std::string text = written(source, agent);
        cxxray::Manager target;
        restore(target, text);
        check_same_graph(root, named<Vertex>(target, "root"));
        CHECK_TEXT(written(target, agent), text);
    }
}

std::string damaged(std::string text, Random& random) {
    const std::array<std::string_view, 14> words = {
        "[", "]", "{", "}", "&", "\"", "-", "9999999999", "0", "1", "NULL", ".", "\nclear_all_vars();\n", " + 8"};
    const std::size_t at = random.below(text.size());
    const std::size_t line = text.rfind('\n', at) + 1;
    switch (random.below(7)) {
    case 0: return text.substr(0, at + 1);
    case 1: return text.erase(at, 1 + random.below(20));
    case 2: return text.erase(line, text.find('\n', at) - line);
    case 3: return text.insert(at, words[random.below(words.size())]);
    case 4: return text.insert(line, text.substr(text.rfind('\n', random.below(text.size())) + 1, random.below(80)));
    case 5:
        text[std::min(text.find_first_of("0123456789", at), text.size() - 1)] =
            static_cast<char>('0' + random.below(5));
        return text;
    default: text[at] = static_cast<char>(random.bits()); return text;
    }
}

/// Externs of the kinds that are hardest to put back as they were.
struct Target {
    Target() {
        lookups.ages = {{"a", 1}, {"b", 2}};
        lookups.words = {"x", "y"};
        wrappers.choice = "too long for the buffer inside a string";
        wrappers.nested[{1, 2}] = {std::nullopt, 3, "four"};
        tagged.set_text("too long for the buffer inside a string");
        owners.single = std::make_unique<int>(1);
        owners.first = owners.same = std::make_shared<pointers::Owned>();
        owners.observer = owners.first.get();
        drawing.shapes.push_back(std::make_unique<classes::Square>());
        drawing.selected = drawing.shapes[0].get();
        manager.add("lookups", lookups);
        manager.add("wrappers", wrappers);
        manager.add("tagged", tagged);
        manager.add("owners", owners);
        manager.add("drawing", drawing);
        manager.create<Car>("car").gain = manager.create_array<double>(2);
    }

    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;

    /// Damage may leave a new object with only raw pointers to it, and then it is the program's to delete.
    ~Target() {
        for (const cxxray::Allocation* allocation : manager.allocations()) {
            if (allocation->storage == cxxray::Storage::heap) {
                cxxray::detail::delete_from_heap(*allocation->type, allocation->address);
            }
        }
    }

    library::Lookups lookups;
    library::Wrappers wrappers;
    values::Tagged tagged;
    pointers::Owners owners;
    classes::Drawing drawing;
    cxxray::Manager manager;
};

TEST(a_damaged_checkpoint_never_crashes_or_half_applies) {
    Random random(2);
    for (cxxray::Agent* agent : agents()) {
        Target source;
        source.lookups.ages = {{"b", 3}, {"c", 4}};
        source.wrappers.choice = 5;
        source.owners.child = std::make_shared<pointers::Owned>();
        const std::string text = written(source.manager, agent);
        const std::string before = written(std::make_unique<Target>()->manager);
        std::uint64_t refused = 0;
        for (std::uint64_t round = 0; round < rounds(150); ++round) {
            Target target;
            const std::string file = damaged(text, random);
            if (const cxxray::Result result = target.manager.restore_text(file); !result) {
                CHECK(file.empty() || (result.error && (result.error->line() > 0 || agent == agents().back())));
                CHECK_TEXT(written(target.manager), before);
                ++refused;
            }
        }
        CHECK(refused > rounds(150) / 3 && (refused < rounds(150) || agent == agents().back()));
    }
}

} // namespace
} // namespace tests::of_properties
