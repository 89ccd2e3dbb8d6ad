// Times checkpoints against Boost.Serialization, and measures the memory of a restore. A missed bound fails it.
#include "cxxray.hpp"
#include "model.hpp"
#include "timing.hpp"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/archive/text_iarchive.hpp>
#include <boost/archive/text_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <random>
#include <sstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

template <class Archive>
void serialize(Archive& archive, Entity& it, unsigned /*version*/) {
    archive & it.target & it.name & it.x & it.y & it.health & it.id;
}

template <class Archive>
void serialize(Archive& archive, World& it, unsigned /*version*/) {
    archive & it.entities;
}

template <class Archive>
void serialize(Archive& archive, Particle& it, unsigned /*version*/) {
    archive & it.x & it.y & it.z & it.mass & it.id;
}

template <class Archive>
void serialize(Archive& archive, Cloud& it, unsigned /*version*/) {
    archive & it.particles;
}

namespace {

bool has_missed = false;

void judge(const char* what, const std::vector<double>& pair, double bound, const char* units = "ms") {
    report(what, pair, units);
    if (pair[0] > bound * pair[1]) {
        std::cout << "  MISSED: the bound is " << bound << '\n';
        has_missed = true;
    }
}

/// Each entity points to an earlier one, since Boost follows a longer chain by recursion.
World make_world() {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> real(-1e3, 1e3);
    World world;
    for (int id = 0; id < 100'000; ++id) {
        Entity* target = id == 0 ? nullptr : world.entities[random() % world.entities.size()];
        world.entities.push_back(new Entity{target, "entity " + std::to_string(id), real(random), real(random),
                                            static_cast<float>(real(random)), id});
    }
    return world;
}

Cloud make_cloud() {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> real(-1e3, 1e3);
    Cloud cloud;
    for (int id = 0; id < 500'000; ++id) {
        cloud.particles.push_back({real(random), real(random), real(random), static_cast<float>(real(random)), id});
    }
    return cloud;
}

void check_and_free(const World& source, const World& copy) {
    require(copy.entities.size() == source.entities.size());
    const Entity& last = *copy.entities.back();
    require(last.x == source.entities.back()->x && last.target->name == source.entities.back()->target->name);
    for (const Entity* entity : copy.entities) {
        delete entity;
    }
}

void check_and_free(const Cloud& source, const Cloud& copy) {
    require(copy.particles.size() == source.particles.size() && copy.particles.back().z == source.particles.back().z);
}

template <class Agent, class Output, class Input, class T>
std::vector<double> race(T& source) {
    const auto ours = [&] {
        Agent agent;
        std::stringstream stream;
        cxxray::Manager writer;
        writer.set_agent(&agent);
        writer.adopt_reachable(writer.add("state", source));
        require(writer.write(stream));
        T copy;
        cxxray::Manager reader;
        reader.add("state", copy);
        require(reader.restore(stream));
        check_and_free(source, copy);
    };
    const auto theirs = [&] {
        std::stringstream stream;
        Output{stream} << std::as_const(source);
        T copy;
        Input{stream} >> copy;
        check_and_free(source, copy);
    };
    return times({ours, theirs});
}

/// The most memory, in megabytes, of a process of its own that does this.
double peak_of(const std::function<void()>& action) {
    std::cout.flush();
    const auto child = fork();
    if (child == 0) {
        action();
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    require(wait4(child, &status, 0, &usage) == child && status == 0);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

std::vector<double> map_memory(cxxray::Agent&& agent, const std::string& path) {
    constexpr int size = 500'000;
    Table table;
    cxxray::Manager manager;
    manager.set_agent(&agent);
    manager.add("table", table);
    const auto fill = [&] {
        for (int key = 0; key < size; ++key) {
            table.entries[key] = key;
        }
    };
    peak_of([&] {
        fill();
        require(manager.write_file(path));
    });
    return {peak_of([&] { require(manager.restore_file(path) && table.entries.size() == size); }), peak_of(fill)};
}

} // namespace

int main(int count, char** arguments) {
    using namespace boost::archive;
    const std::string file = std::string(count > 1 ? arguments[1] : ".") + "/map.checkpoint";
    judge("Restoring a map of 500,000 from text, against filling it", map_memory(cxxray::TextAgent(), file), 4, "MB");
    judge("The same from binary", map_memory(cxxray::BinaryAgent(), file), 4, "MB");
    World world = make_world();
    judge("100,000 objects from new, binary against Boost's",
          race<cxxray::BinaryAgent, binary_oarchive, binary_iarchive>(world), 2);
    judge("The same, text against Boost's", race<cxxray::TextAgent, text_oarchive, text_iarchive>(world), 1);
    Cloud cloud = make_cloud();
    judge("500,000 structs in a vector, binary against Boost's",
          race<cxxray::BinaryAgent, binary_oarchive, binary_iarchive>(cloud), 1);
    return has_missed ? 1 : 0;
}
