//! Variables at namespace scope, and the names of types.

use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::Project;

#[test]
fn variables_are_saved_and_pointed_to_by_name() {
    let scratch = Project::new("");
    scratch.export_source(
        "model.hpp",
        "#pragma once
         #include <string>
         #include <vector>
         namespace shop {
         struct Material { double density; };
         extern const Material steel, wood, never_defined;
         inline std::vector<int> orders;
         extern int shift;
         extern std::string never_named;
         inline int scratch; // **
         struct Part { const Material* material = &wood; int* clock = nullptr; };
         }",
    );
    let definitions = "const shop::Material shop::steel{7.8}, shop::wood{0.6}; int shop::shift = 1;";
    scratch.clang.write("bundle/shop.hpp", format!("#include \"model.hpp\"\n{definitions}"));
    let body = r#"shop::Part part;
        manager.add("part", part);
        if (count == 1) {
            part = {&shop::steel, &shop::shift};
            shop::orders = {4, 5};
            shop::shift = shop::scratch = 3;
            assert(manager.write_file("shop.txt"));
        } else {
            assert(manager.restore_file("shop.txt"));
            assert(part.material == &shop::steel && part.clock == &shop::shift && shop::wood.density == 0.6);
            assert(shop::orders.at(1) == 5 && shop::shift == 3 && shop::scratch == 0);
        }"#;
    for compiler in [Compiler::gcc(), Compiler::clang()] {
        let program = scratch.build(&compiler, "-include shop.hpp", body);
        run(Command::new(&program).current_dir(scratch.bundle()));
        run(Command::new(&program).arg("resume").current_dir(scratch.bundle()));
        assert!(scratch.read("shop.txt").contains("part.material = &::shop::steel ;"));
    }
}

#[test]
fn a_variable_is_found_under_another_standard_library_than_the_dumps() {
    let header = "#pragma once\n#include <string>\nextern std::string title;\nstruct Tick { int n; };";
    for (dumped, built) in [("", "-stdlib=libc++"), ("-stdlib=libc++", "")] {
        let scratch = Project::new(dumped);
        scratch.export_source("model.hpp", header);
        scratch.clang.write("bundle/title.hpp", "#include \"model.hpp\"\nstd::string title = \"night\";");
        let compiler = Compiler::new(format!("clang++-19 -std=c++17 {built}").trim());
        let program = scratch.build(&compiler, "-include title.hpp", "assert(manager.write(std::cout));");
        assert!(run(&mut Command::new(program)).contains("::title = \"night\" ;"), "{built}");
    }
}

#[test]
fn a_variable_that_cannot_be_saved_refuses_the_write_unless_it_is_empty() {
    let scratch = Project::new("");
    scratch.export_source(
        "model.hpp",
        "#include <functional>\ninline std::function<void()> on_tick;\nstruct Tick { int n; };",
    );
    let printed = scratch.run(
        &Compiler::clang(),
        r#"std::stringstream file;
        assert(manager.write(file));
        on_tick = [] {};
        std::cout << manager.write(file).message();"#,
    );
    assert!(printed.ends_with("add the side-file line `::on_tick // **`"), "{printed}");
}

#[test]
fn a_type_is_found_by_any_spelling() {
    let scratch = Project::new("");
    scratch.export_source(
        "model.hpp",
        "#include <cstdint>\n#include <map>\n#include <string>\n#include <vector>
         namespace sim {
         template <class T, int N = 3> struct Vec { T at[N]; };
         using Real = double;
         using Place = Vec<Real>;
         struct Body { Place place; std::vector<unsigned> ids; std::map<std::string, Place> marks; };
         }",
    );
    scratch.run(
        &Compiler::clang(),
        r#"const auto are = [&](const cxxray::Type& type, std::vector<const char*> spellings) {
            for (const char* spelling : spellings) {
                if (manager.dictionary().find(spelling) != &type) std::cerr << spelling << '\n', std::abort();
            }
        };
        are(cxxray::type_of<sim::Place>(),
            {"sim::Place", "sim::Vec<double>", "sim::Vec<double,3>", "::sim :: Vec < sim::Real , 3 >", "struct sim::Vec<double>"});
        are(cxxray::type_of<std::vector<unsigned>>(),
            {"std::vector<unsigned>", "std::vector<std::uint32_t>", "std::vector<unsigned int, std::allocator<unsigned int> >"});
        are(cxxray::type_of<std::map<std::string, sim::Place>>(),
            {"std::map<std::basic_string<char>,sim::Place>", "std::map<std::string, sim::Vec<double>, std::less<std::string>>"});
        assert(manager.dictionary().find("sim::Vec<double, 4>") == nullptr);"#,
    );
}
