// The few helpers that the runtime's tests need.
#ifndef TESTS_CHECK_HPP
#define TESTS_CHECK_HPP

#include "../cxxray.hpp"

#include <functional>
#include <sstream>

namespace tests {

struct Test {
    Test(const char* name, void (*body)()) noexcept;
};

void check(bool holds, const char* condition, const char* file, int line);
void check_text(std::string_view actual, std::string_view expected, bool is_whole, const char* file, int line);

/// The text of the Error that `action` throws, or nothing.
std::string error_of(const std::function<void()>& action);

/// Both throw the Error of a failure.
std::string written(cxxray::Manager& manager, cxxray::Agent* agent = nullptr);
void restore(cxxray::Manager& manager, std::string_view text);

/// The message with which a restore is refused. It checks that nothing has changed.
std::string refusal(cxxray::Manager& manager, std::string_view text);

/// One agent of each built-in format but the image. The binary one is last.
const std::array<cxxray::Agent*, 4>& agents();

void round_trip(const cxxray::Type& type, const std::function<void(void*)>& fill,
                const std::function<void(void*)>& verify);

/// In each format, fills a T and restores it: into a new manager, over a default T, and over the filled one.
template <class T>
void round_trip(void (*fill)(T&), void (*verify)(T&)) {
    round_trip(
        cxxray::type_of<T>(), [=](void* value) { fill(*static_cast<T*>(value)); },
        [=](void* value) { verify(*static_cast<T*>(value)); });
}

template <class T>
T& named(const cxxray::Manager& manager, std::string_view path) {
    T* value = manager.ref(path).as<T>();
    if (value == nullptr) {
        throw cxxray::Error("it has another type", std::string(path));
    }
    return *value;
}

} // namespace tests

#define TEST(name)                                                                                                     \
    void name();                                                                                                       \
    const ::tests::Test name##_test(#name, name);                                                                      \
    void name()

#define CHECK(...) ::tests::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) ::tests::check_text(actual, expected, true, __FILE__, __LINE__)
#define CHECK_HAS(actual, part) ::tests::check_text(actual, part, false, __FILE__, __LINE__)
#define CHECK_THROWS(expression, part) CHECK_HAS(::tests::error_of([&] { static_cast<void>(expression); }), part)

#endif
