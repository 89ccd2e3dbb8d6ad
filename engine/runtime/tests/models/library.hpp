// Members from the standard library.
#ifndef MODELS_LIBRARY_HPP
#define MODELS_LIBRARY_HPP

#include <array>
#include <atomic>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace library {

struct Sequences {
    std::array<int, 2> fixed = {};
    std::vector<double> samples;
    std::vector<bool> flags;
    std::deque<std::string> names;
    std::list<int> chain;
    std::forward_list<int> trail;
    std::stack<int> pile;
    std::queue<int> line;
    std::priority_queue<int> urgent;
    std::wstring wide;
};

struct Lookups {
    std::set<int, std::greater<>> descending;
    std::multiset<int> repeated;
    std::unordered_set<std::string> words;
    std::unordered_multiset<int> counts;
    std::map<std::string, int> ages;
    std::multimap<int, int> visits;
    std::unordered_map<int, double> weights;
    std::unordered_multimap<int, int> edges;
};

struct Wrappers {
    std::pair<int, std::string> pair;
    std::tuple<char, double, std::vector<int>> tuple;
    std::tuple<> nothing;
    std::optional<int> present;
    std::optional<int> absent = 1;
    std::variant<std::monostate, int, std::string> choice;
    std::atomic<long> counter{0};
    std::map<std::pair<int, int>, std::vector<std::optional<std::variant<int, std::string>>>> nested;
};

struct Cursors {
    std::vector<int> numbers;
    std::list<int> chain;
    std::map<std::string, int> ages;
    std::vector<int>::iterator in_vector;
    std::list<int>::const_iterator in_list;
    std::list<int>::iterator at_end;
    std::map<std::string, int>::iterator in_map;
};

} // namespace library

#endif
