// The linked objects that the image benchmark loads.
#ifndef BENCH_IMAGE_MODEL_HPP
#define BENCH_IMAGE_MODEL_HPP

#include <array>

struct Body {
    virtual ~Body() = default;
    virtual double weight() const { return mass; }

    int id = 0;
    bool is_awake = false;
    double mass = 0;
    std::array<double, 3> position = {};
    Body* next = nullptr;
    /// Any other body, or none.
    Body* partner = nullptr;
};

struct Vehicle : Body {
    double weight() const override { return mass + cargo; }

    double cargo = 0;
};

#endif
