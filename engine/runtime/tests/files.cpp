// Files that are cut short, large, or replaced.
#include "check.hpp"
#include "models/all.hpp"

#include <filesystem>
#include <fstream>

namespace tests::of_files {
namespace {

namespace fs = std::filesystem;

TEST(a_file_that_is_cut_at_any_byte_is_refused) {
    cxxray::Manager source;
    source.create<Car>("car") = {
        "// cxxray checkpoint ends here", 123456, {123456.75, -1e-7}, &source.create<double>()};
    source.create<plant::Tank>("tank").log = {1, 2, 3};
    cxxray::ImageAgent image;
    for (cxxray::Agent* agent :
         {agents()[0], agents()[1], agents()[2], agents()[3], static_cast<cxxray::Agent*>(&image)}) {
        const std::string file = written(source, agent);
        // The last line end of a text holds nothing.
        const std::size_t needed = file.size() - (agent == &image || agent == agents()[3] ? 0 : 1);
        for (std::size_t length = 0; length <= file.size(); ++length) {
            cxxray::Manager target;
            CHECK(static_cast<bool>(target.restore_text(file.substr(0, length))) == (length >= needed));
            CHECK(target.allocations().empty() == (length < needed));
        }
    }
}

TEST(a_checkpoint_of_nothing_restores) {
    cxxray::Manager manager;
    CHECK(manager.restore_text(written(manager)));
    CHECK_HAS(refusal(manager, "// Variable Declarations.\n"), "has no statement");
}

TEST(only_memory_that_a_file_gives_no_values_for_is_limited_by_default) {
    cxxray::Manager manager;
    cxxray::RestoreOptions options;
    options.max_new_bytes = 15;
    const char* file = "double two[2] ; two[0] = 1 ; two[1] = 2 ;";
    CHECK_HAS(manager.restore_text(file, options).message(), "more than 15 bytes");
    CHECK_HAS(refusal(manager, "char rows[2][2000000000] ; rows[0][0] = 1 ; rows[1][0] = 1 ;"), "max_new_bytes");
    CHECK(manager.restore_text(file));
}

TEST(a_second_write_replaces_the_first_and_a_refused_one_does_not) {
    fs::remove_all("replaced");
    fs::create_directory("replaced");
    cxxray::Manager manager;
    Car car;
    manager.add("car", car);
    for (car.id = 1; car.id <= 2; ++car.id) {
        CHECK(manager.write_file("replaced/car.txt"));
    }
    double stray = 0;
    car.gain = &stray;
    CHECK(!manager.write_file("replaced/car.txt"));
    CHECK(manager.restore_file("replaced/car.txt") && car.id == 2 && car.gain == nullptr);
    CHECK(std::distance(fs::directory_iterator("replaced"), fs::directory_iterator()) == 1);
}

#if !defined(_WIN32)
TEST(a_write_keeps_the_mode_and_the_links) {
    fs::remove_all("linked");
    fs::create_directories("linked/real");
    std::ofstream("linked/real/private.txt") << "old";
    const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions("linked/real/private.txt", mode);
    fs::create_symlink("real/private.txt", "linked/near");
    fs::create_symlink("near", "linked/far");
    fs::create_symlink("real/new.txt", "linked/ahead");
    cxxray::Manager manager;
    manager.create<int>("a") = 5;
    CHECK(manager.write_file("linked/far") && manager.write_file("linked/ahead"));
    CHECK(fs::is_symlink("linked/far") && fs::is_symlink("linked/near") && fs::is_symlink("linked/ahead"));
    CHECK(fs::status("linked/real/private.txt").permissions() == mode);
    CHECK(manager.restore_file("linked/real/private.txt") && manager.restore_file("linked/real/new.txt"));
}
#endif

} // namespace
} // namespace tests::of_files
