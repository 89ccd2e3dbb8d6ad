// How the runtime reports what went wrong.
#ifndef CXXRAY_ERROR_HPP
#define CXXRAY_ERROR_HPP

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cxxray {

/// A problem and its place. `what()` reads "line 3, column 9: car.id: cause".
class Error : public std::runtime_error {
public:
    explicit Error(std::string cause, std::string path = {}, std::size_t line = 0, std::size_t column = 0);

    const std::string& cause() const { return cause_; }
    /// The path of the value concerned, if there is one.
    const std::string& path() const { return path_; }
    /// The line in the checkpoint, from 1, or 0 if the problem is not in one.
    std::size_t line() const { return line_; }
    /// The byte in that line, from 1.
    std::size_t column() const { return column_; }

private:
    std::string cause_;
    std::string path_;
    std::size_t line_;
    std::size_t column_;
};

/// The outcome of writing or restoring a checkpoint.
struct Result {
    std::optional<Error> error;
    /// What was skipped or read with a guess.
    std::vector<Error> warnings;
    /// The members, such as `sim::Car::mass`, for which a restored file had no value in some object.
    std::vector<std::string> not_given = {}; // NOLINT(readability-redundant-member-init): lets a list leave it out.

    /// True on success. It converts implicitly, as the status codes that it replaces did.
    operator bool() const { return !error; }
    /// The error's text, or nothing on success.
    std::string message() const { return error ? error->what() : ""; }
};

} // namespace cxxray

#endif
