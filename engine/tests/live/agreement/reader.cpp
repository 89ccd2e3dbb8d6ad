// Restores each file that it is given, and writes the objects to FILE.accepted or the error to FILE.refused.
#include "io_model.hpp"

#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

plant::Opaque::Opaque() : value(0) {}

void restore(const std::string& path) {
    cxxray::Manager manager;
    if (const cxxray::Result result = manager.restore_file(path); !result) {
        std::ofstream(path + ".refused") << result.message();
        return;
    }
    std::ofstream file(path + ".accepted");
    file << manager.write(file).message();
}

int main(int count, char** paths) {
    for (int index = 1; index < count; ++index) {
        // Each file gets a process, so that statics start afresh.
        if (fork() == 0) {
            restore(paths[index]);
            _exit(0);
        }
        wait(nullptr);
    }
}
