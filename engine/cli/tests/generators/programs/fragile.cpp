// Sends fragile.hpp through JSON and back.
#include <iostream>

#include <nlohmann/json.hpp>

#include "model.hpp"

namespace own {
NLOHMANN_JSON_SERIALIZE_ENUM(Light, {{Light::off, "dark"}, {Light::on, "lit"}})
}

template <>
struct nlohmann::adl_serializer<own::Secret> {
    static void to_json(json& text, const own::Secret& secret) { text = -secret.value; }
    static void from_json(const json& text, own::Secret& secret) { secret.value = -text.get<int>(); }
};

#include "model_enum_names.hpp"
#include "model_json.hpp"
#include "model_static_asserts.hpp"

static_assert(cxxray::enum_name(Status{}) == "None" && None == 0);

int main() {
    Fragile sent;
    sent.headers = {{"a", 1}, {"a", 2}};
    sent.limit.emplace();
    sent.samples = {std::nullopt, -sent.best, std::numeric_limits<double>::quiet_NaN()};
    sent.lists["x"] = {1, 2};
    sent.both = {{Status{}, Busy}, {true, false}};
    const_cast<int&>(sent.entry.first) = 3;
    sent.third = 1.0L / 3;
    sent.packet.words[1] = 9;
    sent.longer.value = 1;
    sent.secret.value = 8;
    const std::string text = nlohmann::json(sent).dump();

    Fragile read;
    read.best = 0;
    nlohmann::json::parse(text).get_to(read);
    std::cout << text << '\n' << (nlohmann::json(read).dump() == text && read.third == sent.third) << '\n';
}
