// The files beside this one were written by the first release, which left out the members in the middle.
#include <bitset>
#include <chrono>
#include <complex>
#include <random>
#include <string>
#include <vector>

inline double halve(double value) { return value / 2; }
inline int shift = 1;

struct Valve {
    int id = 0;
    std::chrono::seconds delay{4};
};

struct Plant {
    std::string name;
    std::chrono::milliseconds period{20};
    std::complex<double> impedance;
    std::bitset<8> flags;
    std::minstd_rand dice;
    double (*scale)(double) = halve;
    std::vector<Valve> valves;
    Valve* spare = nullptr;
    double* level = nullptr;
    char* note = nullptr;
};
