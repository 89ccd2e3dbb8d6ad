// walk STEPS [save FILE | resume FILE]: runs a Monte Carlo walk and prints each step.
#include "cxxray.hpp"
#include "walk.hpp"

#include <iostream>

namespace {

void report_to_console(walk::Walk& walk) {
    walk.report = [&walk](double value) {
        std::cout << ++walk.reports << ' ' << walk.clock.time_since_epoch().count() << ' ' << std::hexfloat << value
                  << '\n';
    };
}

cxxray::Result simulate(int steps, const std::string& action, const std::string& file) {
    cxxray::set_after_restore<walk::Walk>(report_to_console);

    walk::Walk walk;
    cxxray::Manager manager;
    manager.add("walk", walk);
    if (action != "resume") {
        report_to_console(walk);
    } else if (cxxray::Result result = manager.restore_file(file); !result) {
        return result;
    }
    for (int step = 0; step < steps; ++step) {
        walk.step();
    }
    return action == "save" ? manager.write_file(file) : cxxray::Result();
}

} // namespace

int main(int count, char** arguments) {
    const std::vector<std::string> words(arguments, arguments + count);
    if (count != 2 && count != 4) {
        std::cerr << "usage: walk STEPS [save FILE | resume FILE]\n";
        return 2;
    }
    const cxxray::Result result = simulate(std::stoi(words[1]), count == 4 ? words[2] : "", words.back());
    std::cerr << result.message();
    return result ? 0 : 1;
}
