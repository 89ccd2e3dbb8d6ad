// Uses the output of serializable, enum-names, static-asserts and nlohmann-json together.
#include <iostream>

#include "io_model.hpp"
#include "model_enum_names.hpp"
#include "model_json.hpp"
#include "model_static_asserts.hpp"

static_assert(cxxray::enum_name(fleet::Mode::cruise) == "drive");
static_assert(cxxray::enum_name(fleet::Handle{3}).empty());
static_assert(cxxray::enum_from_name<fleet::Terrain>("sand") == fleet::sand);
static_assert(!cxxray::enum_from_name<fleet::Terrain>("mud"));
static_assert(cxxray::EnumNames<fleet::Mode>::entries.size() == 3);

namespace {

template <class T>
void print_json(const T& original) {
    const nlohmann::ordered_json json = original;
    T copy;
    json.get_to(copy);
    std::cout << (nlohmann::ordered_json(copy) == json ? json.dump() : "differs") << '\n';
}

} // namespace

int main() {
    fleet::Rover rover;
    fleet::Body cart;
    rover.name = "scout";
    rover.towed = &cart;
    rover.position[1][0] = -3;
    rover.mode = fleet::Mode::drive;
    rover.lights = 5;
    rover.wheels = {{1}, {2}};
    rover.sites["pole"] = fleet::ice;
    rover.trailer = fleet::Wheel{3};
    rover.charge(0.25);
    print_json(rover);
    print_json(fleet::Mast());
    print_json(fleet::Depot{{4, {}}, {fleet::Depot()}});
    try {
        nlohmann::json("fly").get<fleet::Mode>();
    } catch (const std::invalid_argument& error) {
        std::cout << error.what() << '\n';
    }

    const fleet::Body& body = rover;
    std::cout << (body.to_graph() == rover.to_graph() ? "" : "differs\n");
    return rover.write_graph(std::cout) ? 0 : 1;
}
