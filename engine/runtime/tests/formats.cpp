// The exact bytes of each format. These samples stand for the files that users keep.
#include "check.hpp"
#include "models/all.hpp"

namespace tests::of_formats {
namespace {

/// As the first release wrote it, with no marks.
constexpr std::string_view text = R"(// Variable Declarations.
Car car ;
double trick_local_0[2] ;


// Variable Assignments.
car.name = "red\n" ;
car.id = 7 ;
RESIZE_STL car.laps = 2 ;
car.laps[0] = 61.5 ;
car.laps[1] = -inf ;
car.gain = &trick_local_0[1] ;
trick_local_0[0] = 1 ;
trick_local_0[1] = 2.5e-07 ;
total = 9007199254740993 ;
)";

constexpr std::string_view graph = R"(cxxray graph 1
#1 local car (Car) {name="red\n" id=7 laps=[61.5 -inf] gain=#2[1]}
#2 local (double[2]) [1 2.5e-07]
#3 extern total (long long) 9007199254740993
end
)";

constexpr std::string_view json = R"({
  "cxxray": 1,
  "objects": [
    {"name": "car", "storage": "local", "type": "Car", "value": {
      "name": "red\n",
      "id": 7,
      "laps": [61.5, "-inf"],
      "gain": {"$ref": "trick_local_0[1]"}
    }},
    {"name": "trick_local_0", "storage": "local", "type": "double[2]", "value": [1, 2.5e-07]},
    {"name": "total", "storage": "extern", "type": "long long", "value": "9007199254740993"}
  ]
}
)";

std::string as_windows_saves(std::string_view clean) {
    std::string saved = "\xef\xbb\xbf";
    for (const char character : clean) {
        saved += character == '\n' ? "\r\n" : std::string(1, character);
    }
    return saved;
}

std::string replaced(std::string_view whole, std::string_view part, std::string_view with) {
    return std::string(whole).replace(whole.find(part), part.size(), with);
}

/// The catalog of those objects, with text around each entry.
std::string catalog(const std::string& before, const std::string& between, bool escapes = false) {
    std::string entries = before + R"(type "double[2]": array(2, float64))" + between + before + "object total: int64" +
                          between + before +
                          R"(class "Car" {name: string; id: int32; laps: list(float64); gain: pointer(float64)})";
    return escapes ? replaced(replaced(entries, R"("double[2]")", R"(\"double[2]\")"), R"("Car")", R"(\"Car\")")
                   : entries;
}

TEST(each_format_reads_into_each_other) {
    const std::string marked = "// cxxray checkpoint 2\n" + std::string(text) + catalog("// cxxray catalog: ", "\n") +
                               "\n// cxxray checkpoint ends here\n";
    const std::string graph_2 =
        replaced(replaced(graph, "graph 1", "graph 2"), "end\n", catalog("catalog ", "\n") + "\nend\n");
    const std::string json_2 = replaced(replaced(json, ": 1,", ": 2,"), "  ]\n}",
                                        "  ],\n  \"catalog\": [\n" + catalog("    \"", "\",\n", true) + "\"\n  ]\n}");
    for (const std::string_view sample : std::array<std::string_view, 6>{text, marked, graph, graph_2, json, json_2}) {
        std::string with_carriage_returns(sample);
        std::replace(with_carriage_returns.begin(), with_carriage_returns.end(), '\n', '\r');
        for (const std::string& file : {std::string(sample), as_windows_saves(sample), with_carriage_returns}) {
            cxxray::Manager manager;
            long long total = 0;
            manager.add("total", total);
            restore(manager, file);
            CHECK(total == 9007199254740993 && *named<Car>(manager, "car").gain == 2.5e-07);
            CHECK_TEXT(written(manager, agents()[0]), marked);
            CHECK_TEXT(written(manager, agents()[1]), graph_2);
            CHECK_TEXT(written(manager, agents()[2]), json_2);
        }
    }
}

TEST(json_may_have_been_through_another_program) {
    cxxray::Manager manager;
    restore(manager, R"({"objects":[{"value":{"pair":{"second":"\u00e9\ud83d\ude00\/","first":"3"},
        "choice":{"$value":4,"$index":1}},"type":"library::Wrappers","storage":"local","name":"w"}],"cxxray":1})");
    const auto& wrappers = named<library::Wrappers>(manager, "w");
    CHECK(wrappers.pair.first == 3 && wrappers.pair.second == "\xc3\xa9\xf0\x9f\x98\x80/");
    CHECK(std::get<1>(wrappers.choice) == 4 && wrappers.absent == 1);
}

TEST(bad_graphs_and_json_are_refused_with_their_place) {
    cxxray::Manager manager;
    long long total = 0;
    manager.add("total", total);
    const auto refused = [&](std::string_view sample, std::string_view part, std::string_view with) {
        return refusal(manager, replaced(sample, part, with));
    };
    CHECK_HAS(refused(graph, "graph 1", "graph 3"), "versions 1 to 2 of the format, not 3");
    CHECK_HAS(refused(graph, "end\n", ""), "'end' as the last word");
    CHECK_HAS(refused(graph, "id=7", "id=x"), "line 2, column 37: car.id: 'x' is not a value of type int");
    CHECK_HAS(refused(graph, "#2[1]", "#9[1]"), "car.gain: no object has the number");
    const std::string described = replaced(graph, "end\n", catalog("catalog ", "\n") + "\nend\n");
    CHECK_HAS(refused(described, "[1 2.5e-07]", "[1]"),
              "line 3, column 22: trick_local_0: the file's array(2, float64) has 2 elements, not 1");
    CHECK_HAS(refused(described, "int64", "int65"), "catalog of types is damaged: 'int65' is no kind of type");
    CHECK_HAS(refused(graph, "[1 2.5e-07]", "[1 2 3]"), "trick_local_0 will have 2 elements");
    CHECK_HAS(refused(json, "\"cxxray\": 1", "\"cxxray\": 3"), "not 3");
    CHECK_HAS(refused(json, "\"id\": 7", "\"id\": [7]"), "line 6, column 13: car.id: a list does not suit");
    CHECK_HAS(refused(json, "\"total\"", "\"sum\""), "sum: the manager knows no extern");
    CHECK_HAS(refused(json, "\\n", "\\ud800"), "half of a surrogate pair");
}

TEST(a_graph_of_some_roots_finds_the_right_unnamed_extern) {
    std::array<double, 2> outside = {1, 2};
    cxxray::Manager manager;
    manager.add("", outside[0]);
    manager.add("", outside[1]);
    manager.create<Car>("car").gain = &outside[1];
    std::stringstream stream;
    manager.set_agent(agents()[1]);
    CHECK(manager.write(stream, {"car"}) && manager.restore(stream));
    CHECK(outside[0] == 1 && named<Car>(manager, "car").gain == &outside[1]);
}

} // namespace
} // namespace tests::of_formats
