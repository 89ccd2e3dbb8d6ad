#include <array>
#include <atomic>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

namespace fleet {
struct Part { std::string name; std::uint16_t count; };
struct Sequences {
  std::vector<double> samples; std::vector<bool> flags; std::list<Part> parts; std::deque<int> queue;
  std::array<Part, 2> spares; std::string labels[2]; std::vector<std::vector<std::string>> table; std::wstring wide;
};
struct Lookups {
  std::map<std::string, Part> by_name; std::set<std::int64_t> ids;
  std::unordered_map<int, std::vector<Part>> by_bay;
};
struct Wrappers {
  std::unique_ptr<Part> owned; std::shared_ptr<Part> shared; std::optional<Part> maybe;
  std::variant<int, double, std::string> any_of; std::tuple<char, double, Part> row; std::pair<char, long> pair;
  std::function<void(int)> callback; std::atomic<std::size_t> counter; std::mutex lock; std::bitset<70> bits;
  std::chrono::milliseconds timeout; std::complex<double> impedance;
};
} // namespace fleet
