// Counts its own runs, by restoring the checkpoint that the last one wrote.
#include <fstream>
#include <iostream>

#include "io_counter.hpp"

int main() try {
    const char* const file = "counter.checkpoint";
    Counter counter;
    cxxray::Manager manager;
    manager.add("counter", counter);

    cxxray::Result result = std::ifstream(file) ? manager.restore_file(file) : cxxray::Result();
    if (result) {
        std::cout << "run " << counter.count() << '\n';
        result = manager.write_file(file);
    }
    std::cerr << result.message();
    return result ? 0 : 1;
} catch (const cxxray::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
