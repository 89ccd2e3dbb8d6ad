// Times checkpoints against cereal's JSON archive, and against themselves at ten times the size.
#include "cxxray.hpp"
#include "model.hpp"
#include "timing.hpp"

#include <cereal/archives/json.hpp>
#include <cereal/types/vector.hpp>

#include <random>
#include <sstream>

namespace {

void compare_doubles() {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> distribution(-1e6, 1e6);
    Samples source{std::vector<double>(1'000'000)};
    std::generate(source.values.begin(), source.values.end(), [&] { return distribution(random); });
    const auto ours = [&] {
        std::stringstream stream;
        cxxray::Manager writer;
        writer.add("samples", source);
        require(writer.write(stream));
        Samples copy;
        cxxray::Manager reader;
        reader.add("samples", copy);
        require(reader.restore(stream) && copy.values == source.values);
    };
    const auto theirs = [&] {
        std::stringstream stream;
        cereal::JSONOutputArchive{stream}(source.values);
        Samples copy;
        cereal::JSONInputArchive{stream}(copy.values);
        require(copy.values == source.values);
    };
    report("1,000,000 doubles, cxxray against cereal's JSON", times({ours, theirs}));
}

/// Makes a list, writes it, restores it in another manager and frees both.
void round_trip_list(int length, bool is_adopted) {
    const auto walk = [&](Node* node) {
        int expected = length;
        while (node != nullptr) {
            require(node->id == --expected);
            Node* done = std::exchange(node, node->next);
            delete (is_adopted ? done : nullptr);
        }
        require(expected == 0);
    };
    cxxray::Manager writer;
    auto& head = writer.create<Node*>("head");
    for (int id = 0; id < length; ++id) {
        Node* node = is_adopted ? new Node : &writer.create<Node>("node" + std::to_string(id));
        *node = {id, id * 0.1, head};
        head = node;
    }
    if (is_adopted) {
        writer.adopt_reachable(&head);
    }
    std::stringstream stream;
    cxxray::Manager reader;
    require(writer.write(stream) && reader.restore(stream));
    walk(head);
    walk(*reader.ref("head").as<Node*>());
}

} // namespace

int main() {
    compare_doubles();
    for (const bool is_adopted : {false, true}) {
        report(is_adopted ? "100,000 against 10,000 linked objects from new" : "100,000 against 10,000 linked locals",
               times({[=] { round_trip_list(100'000, is_adopted); }, [=] { round_trip_list(10'000, is_adopted); }}));
    }
    round_trip_list(1'000'000, true);
    std::cout << "A list of 1,000,000 objects came back whole.\n";
}
