#include "../../error.hpp"

namespace cxxray {
namespace {

std::string error_message(const std::string& cause, const std::string& path, std::size_t line, std::size_t column) {
    const std::string place =
        line == 0 ? "" : "line " + std::to_string(line) + ", column " + std::to_string(column) + ": ";
    return place + (path.empty() ? "" : path + ": ") + cause;
}

} // namespace

Error::Error(std::string cause, std::string path, std::size_t line, std::size_t column)
    : std::runtime_error(error_message(cause, path, line, column)), cause_(std::move(cause)), path_(std::move(path)),
      line_(line), column_(column) {}

} // namespace cxxray
