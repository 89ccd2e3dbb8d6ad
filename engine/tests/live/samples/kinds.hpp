// One member of each kind that objects can hold. The files beside this one hold objects of these types.
#include <array>
#include <atomic>
#include <deque>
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
#include <variant>
#include <vector>

namespace plant {

enum Mode { IDLE, RUNNING = 5 };
enum class Unit : unsigned char { litre, gallon };

struct Numbers {
    bool flag = true;
    char letter = 'A';
    unsigned char byte = 0;
    int whole = -3;
    long long big = 0;
    unsigned long long huge = 0;
    unsigned bits : 5;
    int sign : 3;
    float single = 0.1F;
    double real = 6378137;
    long double wide = 1.5L;
    Mode mode = RUNNING;
    Unit unit = Unit::gallon;
    std::atomic<int> counter{0};
    short grid[2][2] = {{1, 2}, {3}};
};

struct Texts {
    std::string name = "pump";
    const char* label = nullptr;
    char code[4] = "ab";
    std::wstring wide;
};

struct Tank {
    double size = 0; ///< (m) Height.
    std::vector<int> log;
};

struct Containers {
    std::vector<Tank> tanks;
    std::vector<bool> valves;
    std::array<int, 2> limits{};
    std::deque<int> backlog;
    std::list<std::string> notes;
    std::stack<int> stack;
    std::priority_queue<int> heap;
    std::set<std::string> tags;
    std::map<int, std::vector<double>> series;
    std::unordered_map<std::string, int> index;
    std::pair<int, std::string> pair;
    std::tuple<int, bool> tuple;
    std::optional<Tank> spare;
    std::variant<std::monostate, int, std::string> choice;
};

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
    int id = 0;
};

struct Circle : Shape {
    double area() const override { return 3 * radius * radius; }
    double radius = 1;
};

struct Part { int id = 0; };
struct Left : Part {};
struct Right : Part {};
struct Both : Left, Right { int id = 0; };

struct Links {
    Links* next = nullptr;
    Shape* shape = nullptr;
    Part* part = nullptr;
    double* number = nullptr;
    std::unique_ptr<Shape> owned;
    std::shared_ptr<Tank> shared[2];
    std::weak_ptr<Tank> weak;
    std::vector<int>::iterator cursor;
};

union Word {
    float real;
    unsigned char bytes[4];
};

struct Unions {
    enum Kind { KIND_COUNT, KIND_TEXT };
    Word word{};
    Kind kind = KIND_COUNT;
    union Either {
        int count;
        const char* text;
    } either{}; ///< [Tag(kind)]
};

class Rules {
public:
    static inline int made = 7;
    static constexpr int limit = 9;
    int secret = 1;  ///< [Hidden]
    int serial = 2;  ///< [ReadOnly] Set at the factory.
    double time = 3; ///< *o (s) Output only.
    int scratch = 4; ///< trick_chkpnt_io(**)
    int Rules::*callback = nullptr;

private:
    int inner = 5;
};

struct Rig {
    double length = 1; ///< (m)
    Mode mode = IDLE;
    Tank* tanks = nullptr;
    Shape* shape = nullptr;
    char initial = 0;
    std::vector<double> temps;
    std::map<int, std::string> names;
};

struct Built {
    Built() : first(4) { second = 5; }
    int first, second;
};

struct Opaque {
    Opaque();
    int value;
};

struct Bound {
    explicit Bound(double& target) : target(target) {}
    double& target;
};

} // namespace plant
