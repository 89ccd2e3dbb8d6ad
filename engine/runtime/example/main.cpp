// swarm STEPS [save FILE | resume FILE]: runs the simulation and prints each step.
#include "cxxray.hpp"
#include "swarm.hpp"

#include <iostream>

namespace {

cxxray::Result simulate(int steps, const std::string& action, const std::string& file) {
    // A follower has no default constructor, so say how to make one. A restore then overwrites its members.
    cxxray::set_factory<swarm::Follower>([] { return swarm::Follower(nullptr, 0); });

    swarm::World world;
    cxxray::Manager manager;
    const cxxray::Allocation& root = manager.add("world", world);
    if (action == "resume") {
        // What the constructor made is restored in place, and the rest is created.
        manager.adopt_reachable(root);
        if (cxxray::Result result = manager.restore_file(file); !result) {
            return result;
        }
    }
    for (int step = 0; step < steps; ++step) {
        world.step();
        world.print(std::cout);
    }
    manager.adopt_reachable(root);
    return action == "save" ? manager.write_file(file) : cxxray::Result();
}

} // namespace

int main(int count, char** arguments) {
    const std::vector<std::string> words(arguments, arguments + count);
    if (count != 2 && count != 4) {
        std::cerr << "usage: swarm STEPS [save FILE | resume FILE]\n";
        return 2;
    }
    const cxxray::Result result = simulate(std::stoi(words[1]), count == 4 ? words[2] : "", words.back());
    std::cerr << result.message();
    return result ? 0 : 1;
}
