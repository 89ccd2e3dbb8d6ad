// Knows the model only through RTTR.
#include <iostream>

#include <rttr/type>

int main() {
    const rttr::type rover_type = rttr::type::get_by_name("fleet::Rover");
    const rttr::variant rover = rover_type.create();
    const auto all = rttr::filter_item::instance_item | rttr::filter_item::public_access | rttr::filter_item::non_public_access;
    for (const rttr::property& property : rover_type.get_properties(all)) {
        std::cout << property.get_name() << (property.is_readonly() ? "! " : " ");
    }
    for (const rttr::method& method : rover_type.get_methods()) {
        std::cout << method.get_name() << "() ";
    }

    rover_type.get_property("battery").set_value(rover, 2.0);
    rover_type.get_method("charge").invoke(rover, 0.5);
    std::cout << '\n' << rover_type.get_method("level").invoke(rover).to_double();

    const rttr::property mode = rover_type.get_property("mode");
    mode.set_value(rover, mode.get_enumeration().name_to_value("drive"));
    std::cout << ' ' << mode.get_value(rover).to_int();
    std::cout << ' ' << rover_type.get_property("name").get_value(rover).get_value<std::string>();

    const rttr::property radius = rttr::type::get_by_name("fleet::Wheel").get_property("radius");
    std::cout << ' ' << radius.get_metadata("units").get_value<std::string>() << '\n';
}
