// The model for the built-in generators: each kind of member, and some that they must leave out.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fleet {

enum class Mode : unsigned char { idle, drive = 4, cruise = drive };
enum Terrain { sand = -1, ice };
enum class Handle : long {};

struct Wheel {
    float radius = 0.25F; ///< (m) At the rim.
};

struct Named {
    virtual ~Named() = default;
    virtual int wheel_count() const { return 0; }
    std::string name = "unnamed";
};

/// [Generate(serializable)]
struct Body {
    virtual ~Body() = default;
    double position[2][2] = {{1, 2}, {3, 4}};
    Body* towed = nullptr;
};

class Rover : public Body, public Named {
public:
    int wheel_count() const override { return static_cast<int>(wheels.size()); }
    void charge(double amount) { battery += amount; }
    double level() const { return battery; }
    void overloaded() {}
    void overloaded(int) {}
    void take(std::unique_ptr<Wheel> wheel) { spare = std::move(wheel); }
    void defined_elsewhere();

    Mode mode = Mode::idle;
    unsigned lights : 3;
    const int serial = 9;
    std::vector<Wheel> wheels;
    std::map<std::string, Terrain> sites;
    std::optional<Wheel> trailer;
    std::array<short, 2> tilt = {};
    std::unique_ptr<Wheel> spare;
    void (*alarm)() = nullptr;

    Rover() : lights(0) {}

private:
    struct Secret {
        char code = 'x';
    };
    double battery = 0.5;
    Secret secret;
};

struct Radio : virtual Named {
    int channel = 1;
};

struct Beacon : virtual Named {
    int channel = 2;
};

struct Mast : Radio, private Beacon {
    union {
        int word = 0;
        char bytes[4];
    };
};

template <class First, class Second>
struct Duo {
    First first{};
    Second second{};
};

struct Depot {
    Duo<int, Wheel> stock;
    std::vector<Depot> branches;
};

} // namespace fleet
