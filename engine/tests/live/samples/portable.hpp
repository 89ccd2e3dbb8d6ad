// Types whose sizes, signs, layouts or byte orders differ between machines.
#include <map>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

enum Gear { reverse = -1, park, drive };

union Word {
    float real;
    unsigned whole;
};

struct Point {
    char kind;
    double x;
    long count;
};

struct Machine {
    wchar_t letter;
    std::size_t size;
    long double third;
    unsigned low : 3;
    int high : 11;
    Gear gear;
    Word word;
    std::vector<Point> points;
    std::vector<short> samples;
    std::map<std::string, long long> totals;
    std::unordered_set<int> seen;
    std::unique_ptr<Machine> next;
    double* cursor;
};
