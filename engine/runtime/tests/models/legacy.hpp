// Classes such as users of ICG2 and Trick have.
#ifndef MODELS_LEGACY_HPP
#define MODELS_LEGACY_HPP

#include <list>
#include <map>
#include <memory>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <vector>

using std::string;

struct Car {
    string name;
    int id = 0;
    std::vector<double> laps;
    double* gain = nullptr;
};

template <class First, class Second>
struct Pair {
    First first;
    Second second;
};

typedef std::string Label; // NOLINT(modernize-use-using)

namespace garage {

using Labels = std::vector<Label>;

struct Car {
    using Plate = std::string;

    struct Engine {
        int cylinders = 0;
    };

    ::Car original;
    Engine engine;
    Labels labels;
    Pair<int, double> price = {};
};

struct Van : Car {
    int doors = 0;
};

struct Camper : Van {
    int beds = 0;
};

} // namespace garage

namespace plant {

enum class Mode : char { IDLE, RUNNING };

struct Tank {
    double size[2] = {};
    std::vector<int> log;
};

struct Body {
    int id = 0;
};

struct Load {
    double mass = 0;
};

struct Truck : Body, Load {
    int id = 0;
};

struct Rig {
    Tank* tanks = nullptr;
    Tank spare[2];
    Mode mode = Mode::IDLE;
    double length = 0; /* (m) Overall */
    int count = 0;
    unsigned long long serial = 0;
    float gain = 0;
    bool is_on = false;
    char letters[6] = {};
    const char* title = nullptr;
    std::string name;
    int grid[2][2] = {};
    Body* body = nullptr;
    Load* load = nullptr;
    double* scratch = nullptr;
    std::vector<double> temps;
    std::list<int> unused;
    std::set<int> ids;
    std::stack<int> pile;
    std::map<std::string, int> ages;
    std::pair<int, double> pair;
    std::vector<std::vector<int>> table;
    std::pair<int, std::vector<int>> keyed;
    static inline int made = 0;
};

struct Ship {
    int leg = 1;
    std::unique_ptr<Load> load = std::make_unique<Load>();
    std::unordered_map<int, int> table = {{1, 2}};
    std::vector<int> holds[2] = {{1}, {2}};
    std::vector<int> stops = {3};
};

} // namespace plant

#endif
