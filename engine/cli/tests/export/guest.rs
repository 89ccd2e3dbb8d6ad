//! An export in other people's folders and builds.

use std::fs;
use std::path::Path;
use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::Project;

fn refusal(scratch: &Project, header: &Path, arguments: &[&str]) -> String {
    let output = scratch.try_export(header, arguments);
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn it_replaces_only_the_files_that_it_wrote() {
    let scratch = Project::new("");
    let header = scratch.clang.write("model.hpp", "struct First { int id; };");
    let mine = scratch.clang.write("bundle/CMakeLists.txt", "project(mine)");
    assert!(refusal(&scratch, &header, &[]).contains("CMakeLists.txt. Move them"));
    assert_eq!(fs::read_dir(scratch.bundle()).unwrap().count(), 1);
    assert_eq!(scratch.read("CMakeLists.txt"), "project(mine)");

    fs::remove_file(mine).unwrap();
    scratch.export(&header, &[]);
    scratch.clang.write("bundle/io_model.hpp", scratch.read("io_model.hpp").replace('\n', "\r\n"));
    scratch.export_source("model.hpp", "struct Second { int id; };");
    scratch.export(&header, &["--name", "other"]);
    scratch.export(&header, &[]);
    assert!(scratch.read("io_model.hpp").contains("Second"));

    scratch.clang.write("bundle/example.cpp", scratch.read("example.cpp") + "// Mine now.\n");
    assert!(refusal(&scratch, &header, &[]).contains("example.cpp"));
}

#[test]
fn it_replaces_an_export_of_the_first_release_which_has_no_receipt() {
    let scratch = Project::new("");
    scratch.export_source("model.hpp", "struct First { int id; };");
    fs::remove_file(scratch.bundle().join("io_model.files.txt")).unwrap();
    for file in ["cxxray.cpp", "cxxray/type.hpp"] {
        scratch.clang.write(&format!("bundle/{file}"), scratch.read(file) + "// Older.\n");
    }
    scratch.export_source("model.hpp", "struct Second { int id; };");
    assert!(scratch.read("io_model.hpp").contains("Second") && !scratch.read("cxxray.cpp").contains("Older"));
}

#[test]
fn a_length_or_tag_that_names_no_member_is_refused() {
    let scratch = Project::new("");
    for (annotation, message) in [
        ("[Length(rows * colums)]", "names `colums`, which is no reflected member. Did you mean `columns`?"),
        ("[Length(rows *)]", "is not an expression"),
    ] {
        let source = format!(
            "struct Size {{ int rows, columns; }};\nstruct Grid : Size {{ double* cells; ///< {annotation}\n}};"
        );
        let report = refusal(&scratch, &scratch.clang.write("model.hpp", source), &[]);
        assert!(report.contains(&format!("model.hpp:2: {annotation} of Grid::cells {message}")), "{report}");
    }
}

#[test]
fn handles_to_classes_that_are_only_declared_compile() {
    let scratch = Project::new("");
    let report = scratch.export_source(
        "model.hpp",
        "#include <vector>
         template <class T> struct Handle { T* held = nullptr; ~Handle() { if (held) held->release(); } };
         class Texture;
         class Sound;
         struct Sprite { Handle<Texture> texture; std::vector<Handle<Texture>> frames; int layer; };
         struct Speaker { std::vector<Handle<Sound>> sounds; };",
    );
    assert!(report.contains("Sprite::texture (Handle<Texture>): the dump only declares"), "{report}");
    for compiler in [Compiler::gcc(), Compiler::clang()] {
        scratch.run(&compiler, r#"assert(cxxray::type_of<Sprite>().find_field("layer"));"#);
    }
}

#[test]
fn consteval_constructors_compile() {
    let scratch = Project::new("-std=c++20");
    scratch.export_source(
        "model.hpp",
        "#include <optional>
         #include <vector>
         struct Id { consteval Id() : value(7) {} int value; };
         struct Holder { Id one = {}; Id two[2] = {}; std::vector<Id> many; std::optional<Id> maybe; };",
    );
    scratch.clang.write("bundle/main.cpp", "#include \"io_model.hpp\"\n");
    for compiler in ["g++", "clang++-19"] {
        let flags = ["-std=c++20", "-fsyntax-only", "-I.", "-I..", "main.cpp"];
        run(Command::new(compiler).args(flags).current_dir(scratch.bundle()));
    }
}

#[test]
fn a_private_bit_field_whose_place_is_not_certain_is_listed() {
    let report = Project::new("").export_source(
        "model.hpp",
        "enum __attribute__((packed)) Small { none };
         typedef unsigned __attribute__((aligned(1))) Loose;
         class __attribute__((ms_struct)) Microsoft { unsigned char a : 3; unsigned b : 9; };
         class Aligned { unsigned a : 3; unsigned b : 9 __attribute__((aligned(4))); };
         class Aliased { char c; unsigned a : 20; Loose b : 20; };
         class AfterEnum { unsigned a : 3; Small : 7; unsigned b : 9; };
         class Usual { unsigned a : 3; unsigned : 0; unsigned b : 9; };",
    );
    let unplaced = report.lines().filter(|line| line.ends_with("[unplaced-bit-field]"));
    let names: Vec<&str> = unplaced.filter_map(|line| line.split(' ').nth(2)).collect();
    assert_eq!(names, ["Microsoft::a", "Microsoft::b", "Aligned::b", "Aliased::b", "AfterEnum::b"]);
}

#[test]
fn a_pointer_of_tricks_may_lead_to_a_member_that_is_not_reflected() {
    let scratch = Project::new("");
    scratch.export_source(
        "model.hpp",
        "struct Rack { double* cursor; long long count;\n double scratch; // **\n};",
    );
    scratch.run(
        &Compiler::clang(),
        r#"Rack rack{};
        manager.add("rack", rack);
        assert(manager.restore_text("rack.cursor = &rack + 16;") && rack.cursor == &rack.scratch);
        for (const char* offset : {"8", "12", "20", "24"}) {
            assert(!manager.restore_text(std::string("rack.cursor = &rack + ") + offset + ";"));
        }"#,
    );
}

#[test]
fn objects_of_any_size_restore_under_default_options() {
    let scratch = Project::new("");
    scratch.export_source("model.hpp", "struct Worker { Worker() {} int id = 0;\n char scratch[1 << 20]; // **\n};\n#include <deque>\nstruct Pool { std::deque<Worker> workers; };");
    scratch.run(
        &Compiler::clang(),
        r#"Pool pool;
        pool.workers.resize(1100);
        pool.workers.back().id = 5;
        manager.add("pool", pool);
        std::stringstream file;
        assert(manager.write(file));
        pool.workers.clear();
        assert(manager.restore(file) && pool.workers.at(1099).id == 5);"#,
    );
}

#[test]
fn a_library_with_hidden_visibility_shares_its_classes() {
    let scratch = Project::new("");
    scratch.export_source(
        "model.hpp",
        "#include <vector>\nstruct Tank { explicit Tank(int litres) : size(litres) {} int size; };
         struct Farm { std::vector<Tank> tanks; };",
    );
    scratch.clang.write("bundle/tables.cpp", "#include \"io_model.hpp\"\n");
    let flags = "-std=c++17 -fPIC -shared -fvisibility=hidden -I. -I.. tables.cpp -o libtables.so";
    run(Command::new("clang++-19").args(flags.split(' ')).current_dir(scratch.bundle()));
    scratch.clang.write(
        "bundle/main.cpp",
        r#"#include "cxxray.hpp"
        #include "model.hpp"
        #include <cassert>
        int main() {
            cxxray::set_factory<Tank>([] { return Tank(4); });
            cxxray::Manager manager;
            Farm farm;
            manager.add("farm", farm);
            assert(manager.restore_text("RESIZE_STL farm.tanks = 1 ;") && farm.tanks.at(0).size == 4);
        }"#,
    );
    let program = Compiler::clang().build(&scratch.bundle(), &[Path::new("main.cpp")], "-I.. -L. -ltables");
    run(Command::new(program).env("LD_LIBRARY_PATH", scratch.bundle()));
}

#[test]
fn fast_math_and_debug_containers_change_no_byte() {
    let scratch = Project::new("");
    scratch.export_source(
        "model.hpp",
        "#include <list>\n#include <map>\n#include <vector>
         struct Odd {
             double doubles[5]; float single; long double wide[2];
             double feet; // (ft)
             std::vector<int> row; std::vector<int>::iterator in_row;
             std::list<int> chain; std::list<int>::const_iterator in_chain;
             std::map<int, int> table; std::map<int, int>::iterator in_table, nowhere;
         };",
    );
    let body = r#"assert(manager.restore_text(
            "Odd o ; o.doubles = {nan, -inf, 5e-324, -0, 0g7ff0000000000000} ; o.single = inf ; o.wide = {nan, -inf} ;"
            "o.feet {mi} = 0.1 ; o.row = {1, 2} ; o.in_row = &o.row[1] ; o.chain = {3} ; o.in_chain = &o.chain[1] ;"
            "RESIZE_STL o.table = 1 ; o.table[0].first = 4 ; o.in_table = &o.table[0] ;"));
        assert(!manager.restore_text("o.single = 1e39 ;") && !manager.restore_text("o.feet {mi} = 1e308 ;"));
        Odd& odd = *manager.ref("o").as<Odd>();
        assert(*odd.in_row == 2 && odd.in_chain == odd.chain.end() && odd.in_table == odd.table.begin());
        assert(manager.write(std::cout));"#;
    let plain = scratch.run(&Compiler::clang(), body);
    assert!(plain.contains(
        "o.doubles[0] = nan ;\no.doubles[1] = -inf ;\no.doubles[2] = 5e-324 ;\no.doubles[3] = -0 ;"
    ));
    let odd = Compiler::new("g++ -std=c++17 -ffast-math -D_GLIBCXX_DEBUG");
    assert_eq!(scratch.run(&odd, body), plain);
}
