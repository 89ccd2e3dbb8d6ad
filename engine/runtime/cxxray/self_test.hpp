// What an export's self_test.cpp calls. Programs have no need of it.
#ifndef CXXRAY_SELF_TEST_HPP
#define CXXRAY_SELF_TEST_HPP

#include "agent.hpp"
#include "image.hpp"

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace cxxray::self_test {

class Report {
public:
    struct Offset {
        const char* member;
        std::size_t bytes;
    };

    /// One object as a checkpoint, as an object graph and as JSON.
    using Files = std::array<const char*, 3>;

    static void heading(const char* target) { std::cout << "Comparing with cxxray's results for " << target << ".\n"; }

    void layout(const char* name, std::size_t size, std::size_t alignment, std::initializer_list<Offset> offsets) {
        ++layouts_;
        const Type* type = Dictionary::exported().find_named(name);
        if (type == nullptr) {
            differ(name) << "it is not registered\n";
            return;
        }
        compare(name, "the size", size, type->size);
        compare(name, "the alignment", alignment, type->alignment);
        for (const Offset& offset : offsets) {
            for (const Member& member : type->members) {
                if (member.name == offset.member) {
                    compare(name, "the offset of " + member.name, offset.bytes, member.offset);
                }
            }
        }
    }

    /// Reads each file, and expects to write all of them again, and the image if its hex digits are given.
    void sample(const char* name, const Files& files, std::string_view image) {
        for (const char* file : files) {
            // Sample values mean nothing to a class, so its destructor must never see them.
            Manager& manager = *managers_.emplace_back(new Manager);
            manager.set_saves_variables(false);
            const Result result = manager.restore_text(file);
            if (!result && result.message().find("set_factory") != std::string::npos) {
                std::cout << name << ": skipped, since it holds a class that needs a factory\n";
                return;
            }
            if (!result) {
                differ(name) << result.message() << '\n';
                return;
            }
            if (const Audit audit = manager.audit(); !audit.unmanaged.empty()) {
                std::cout << name << ": skipped, since " << audit.unmanaged.front().path() << " cannot be saved\n";
                return;
            }
            TextAgent text;
            GraphAgent graph;
            JsonAgent json;
            if (!writes(name, manager, text, files[0]) || !writes(name, manager, graph, files[1]) ||
                !writes(name, manager, json, files[2])) {
                return;
            }
        }
        samples_ += image.empty() || writes_image(name, *managers_.back(), image) ? 1 : 0;
    }

    [[noreturn]] void exit() const {
        std::cout << layouts_ << " layouts, " << samples_ << " samples, " << differences_ << " differences\n"
                  << std::flush;
        std::_Exit(differences_ == 0 ? 0 : 1);
    }

private:
    std::ostream& differ(const char* name) {
        ++differences_;
        return std::cout << name << ": ";
    }

    void compare(const char* name, const std::string& what, std::size_t expected, std::size_t actual) {
        if (expected != actual) {
            differ(name) << what << " is " << actual << " here, and " << expected << " in cxxray\n";
        }
    }

    /// An output-only member has what its constructor gave it, and cxxray runs no constructors.
    static std::string next_line(std::istream& lines) {
        std::string line;
        while (std::getline(lines, line) && line.rfind("// OUTPUT-ONLY", 0) == 0) {
        }
        return lines ? line : "(the end)";
    }

    bool writes(const char* name, Manager& manager, Agent& agent, const char* file) {
        std::stringstream actual;
        manager.set_agent(&agent);
        if (const Result result = manager.write(actual); !result) {
            differ(name) << result.message() << '\n';
            return false;
        }
        for (std::istringstream expected(file); expected;) {
            if (const std::string ours = next_line(actual), theirs = next_line(expected); ours != theirs) {
                differ(name) << "this program writes\n    " << ours << "\nwhere cxxray writes\n    " << theirs << '\n';
                return false;
            }
        }
        return true;
    }

    bool writes_image(const char* name, Manager& manager, std::string_view expected) {
        ImageAgent agent;
        std::stringstream image;
        manager.set_agent(&agent);
        if (const Result result = manager.write(image); !result) {
            differ(name) << result.message() << '\n';
            return false;
        }
        std::ostringstream digits;
        for (const char byte : image.str()) {
            digits << std::hex << std::setfill('0') << std::setw(2) << (static_cast<unsigned>(byte) & 0xffU);
        }
        const std::string actual = digits.str();
        if (actual != expected) {
            const auto first = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end()).first;
            differ(name) << "this program's image differs from byte " << (first - actual.begin()) / 2 << " on\n";
        }
        return actual == expected;
    }

    std::vector<Manager*> managers_;
    std::size_t layouts_ = 0;
    std::size_t samples_ = 0;
    std::size_t differences_ = 0;
};

[[noreturn]] inline void run(void (*check_all)(Report& report)) {
    Report report;
    check_all(report);
    report.exit();
}

} // namespace cxxray::self_test

#endif
