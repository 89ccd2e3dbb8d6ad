// The sample that cxxray opens in one click: a small planetary rover simulation.
// After a change here, run `make sample`.
#ifndef ROVER_HPP
#define ROVER_HPP

#include <cstdint>
#include <string>
#include <vector>

namespace sim {

/// What a rover is doing.
enum class Mode : std::uint8_t {
    idle,   ///< Waiting for a command.
    drive,  ///< Following the route.
    sample, ///< Drilling at a waypoint.
    safe,   ///< Powered down after a fault.
};

/// The ground at a waypoint.
enum Terrain { bedrock, gravel, sand = 10, ice };

/// A time since landing.
using Seconds = double;

/// Anything that operators refer to by name.
struct Named {
    virtual ~Named() = default;
    virtual const char* kind() const { return "thing"; }

    std::string name = "unnamed"; ///< Shown in telemetry.
};

/// A point mass on the surface.
struct Body {
    virtual ~Body() = default;
    virtual void step(Seconds /*elapsed*/) {}

    double position[3] = {0, 0, 0}; ///< (m) Offset from the landing site.
    float mass = 180;               ///< (kg) Mass with payload.
};

/// One driven wheel.
struct Wheel {
    float radius = 0.25F; ///< (m) Radius at the rim.
};

/// A stop on a rover's route.
struct Waypoint {
    bool visited = false;     ///< Whether the rover has been here.
    double east = 0;          ///< (m) East of the landing site.
    Terrain terrain = gravel; ///< What the orbiter saw.
    double north = 0;         ///< (m) North of the landing site.
    std::uint16_t dwell = 60; ///< (s) How long to stay.
};

/// A wheeled explorer that can follow another.
struct Rover : Body, virtual Named {
    const char* kind() const override { return "rover"; }
    void step(Seconds elapsed) override { battery -= parked ? 0 : elapsed * 1e-4; }

    bool parked = true;        ///< Whether the brakes are on.
    double battery = 1;        ///< (--) Charge, from 0 to 1.
    Mode mode = Mode::idle;    ///< The current activity.
    unsigned lights : 3;       ///< One bit per lamp.
    unsigned faults : 5;       ///< Faults since the last reset.
    Rover* leader = nullptr;   ///< The rover to follow, if any.
    short id = 0;              ///< Address on the radio link.
    std::vector<Wheel> wheels; ///< Front to back, left first.
};

/// A link to the orbiter.
struct Radio : virtual Named {
    const char* kind() const override { return "radio"; }

    double frequency = 401.5e6; ///< trick_units(Hz) Carrier frequency.
    std::uint8_t channel = 1;   ///< Slot in the relay schedule.
};

/// A rover that passes on the others' messages. Its two bases share one Named.
struct Relay : Rover, Radio {
    const char* kind() const override { return "relay"; }

    std::uint32_t forwarded = 0; ///< Packets passed on.
};

/// One downlink frame.
struct Telemetry {
    std::uint8_t version = 2;  ///< Frame format.
    Seconds time = 0;          ///< (s) When the frame was made.
    std::int16_t tilt[2] = {}; ///< (degree) Pitch and roll.
    union {
        std::uint32_t word;    ///< The status, whole.
        std::uint8_t bytes[4]; ///< The status, byte by byte.
    } status = {};
    bool urgent = false; ///< Whether to jump the queue.
};

/// Everything that a checkpoint must hold.
struct Mission {
    std::string site = "Jezero"; ///< Where the lander touched down.
    Seconds clock = 0;           ///< (s) Simulation time.
    Rover scout;                 ///< Goes first.
    Body* tracked = nullptr;     ///< What the camera follows.
    std::vector<Waypoint> route; ///< Stops, in order.
};

} // namespace sim

#endif
