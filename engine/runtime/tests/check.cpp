// Runs the tests whose names contain the first argument, or all of them.
#include "check.hpp"

#include <iostream>

namespace tests {
namespace {

std::vector<std::pair<std::string_view, void (*)()>>& all_tests() {
    static std::vector<std::pair<std::string_view, void (*)()>> list;
    return list;
}

std::string_view current_test;
int failures = 0;

std::ostream& fail() {
    ++failures;
    return std::cout << "FAILED " << current_test << ": ";
}

void require(const cxxray::Result& result) {
    if (result.error) {
        throw cxxray::Error(*result.error);
    }
}

void restore_over(const cxxray::Type& type, void* value, std::string_view text) {
    cxxray::Manager manager;
    manager.adopt_reachable(manager.declare(type, "value", value));
    restore(manager, text);
}

} // namespace

Test::Test(const char* name, void (*body)()) noexcept { all_tests().emplace_back(name, body); }

void check(bool holds, const char* condition, const char* file, int line) {
    if (!holds) {
        fail() << file << ':' << line << ": " << condition << '\n';
    }
}

void check_text(std::string_view actual, std::string_view expected, bool is_whole, const char* file, int line) {
    if (is_whole ? actual != expected : actual.find(expected) == std::string_view::npos) {
        fail() << file << ':' << line << ": expected\n" << expected << "\nbut found\n" << actual << '\n';
    }
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const cxxray::Error& error) {
        return error.what();
    }
    return {};
}

std::string written(cxxray::Manager& manager, cxxray::Agent* agent) {
    std::ostringstream stream;
    manager.set_agent(agent);
    const cxxray::Result result = manager.write(stream);
    manager.set_agent(nullptr);
    require(result);
    return stream.str();
}

void restore(cxxray::Manager& manager, std::string_view text) { require(manager.restore_text(text)); }

std::string refusal(cxxray::Manager& manager, std::string_view text) {
    const std::string before = written(manager);
    const cxxray::Result result = manager.restore_text(text);
    CHECK_TEXT(written(manager), before);
    return result.message();
}

const std::array<cxxray::Agent*, 4>& agents() {
    static cxxray::TextAgent text;
    static cxxray::GraphAgent graph;
    static cxxray::JsonAgent json;
    static cxxray::BinaryAgent binary;
    static const std::array<cxxray::Agent*, 4> all = {&text, &graph, &json, &binary};
    return all;
}

void round_trip(const cxxray::Type& type, const std::function<void(void*)>& fill,
                const std::function<void(void*)>& verify) {
    cxxray::ImageAgent image_agent;
    for (cxxray::Agent* agent :
         {agents()[0], agents()[1], agents()[2], agents()[3], static_cast<cxxray::Agent*>(&image_agent)}) {
        cxxray::Manager source;
        const cxxray::Allocation& filled = source.declare(type, "value");
        fill(filled.address);
        verify(filled.address);
        source.adopt_reachable(filled);
        const std::string as_local = written(source, agent);

        if (agent == &image_agent) {
            cxxray::Image image;
            require(image.load(as_local));
            verify(image.find("value").address());
        }

        cxxray::Manager target;
        restore(target, as_local);
        verify(target.find("value")->address);
        CHECK_TEXT(written(target, agent), as_local);

        cxxray::Manager view;
        view.adopt_reachable(view.declare(type, "value", filled.address));
        const std::string as_extern = written(view, agent);
        restore(view, as_extern);
        verify(filled.address);
        CHECK_TEXT(written(view, agent), as_extern);

        void* fresh = target.declare(type, "fresh").address;
        restore_over(type, fresh, as_extern);
        verify(fresh);
    }
}

} // namespace tests

int main(int count, char** arguments) {
    std::size_t ran = 0;
    for (const auto& [name, body] : tests::all_tests()) {
        if (count < 2 || name.find(arguments[1]) != std::string_view::npos) {
            tests::current_test = name;
            ++ran;
            try {
                body();
            } catch (const std::exception& error) {
                tests::fail() << error.what() << '\n';
            }
        }
    }
    std::cout << ran << " tests, " << tests::failures << " failures\n" << std::flush;
    return tests::failures == 0 && ran > 0 ? 0 : 1;
}
