// Values that a generator could lose, and types whose code might not compile.
#pragma once

#include <array>
#include <deque>
#include <forward_list>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

enum Status { None, Busy };
#define None 0L

struct Id {
    explicit Id(int number) : number(number) {}
    int number;
};

struct __attribute__((packed)) Packet {
    char kind = 0;
    int words[2] = {};
    std::array<short, 2> halves = {};
};

namespace own {

struct Code {
    int value = 5;
};

template <class Json>
void to_json(Json& json, const Code& code) {
    json = code.value;
}

template <class Json>
void from_json(const Json& json, Code& code) {
    code.value = json.template get<int>();
}

struct Longer : Code {
    int more = 6;
};

enum class Light { off, on };

struct Secret {
    int value = 7;
};

} // namespace own

struct Fragile {
    std::multimap<std::string, int> headers;
    std::optional<std::optional<int>> limit;
    std::vector<std::optional<double>> samples;
    std::unordered_map<std::string, std::forward_list<float>> lists;
    std::tuple<std::set<Status>, std::vector<bool>> both;
    std::pair<const int, int> entry{0, 0};
    double best = std::numeric_limits<double>::infinity();
    long double third = 0;
    Packet packet;
    own::Longer longer;
    own::Light light = own::Light::on;
    own::Secret secret;
    int stdin_ = 0;
    std::optional<Id> maybe;
    std::vector<Id> ids;
    std::deque<std::array<Id, 1>> rows;
    std::map<int, Id> by_number;
};

#define stdin_ stdin
