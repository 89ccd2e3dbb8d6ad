//! Copies of headers with text added.

use std::fs;

use cxxray_testkit::Compiler;

use crate::Project;

const ADD_NAME: &str = "{% for class in classes %}{% filter add_members(class) %}
    static const char* label() { return {{ class.name | quoted }}; }
{% endfilter %}{% endfor %}";

#[test]
fn text_lands_in_its_place_however_a_class_is_written() {
    let header = include_str!("programs/awkward.hpp");
    let project = Project::of(header);
    let around = r#"{% for type in classes + enums %}
        {% filter insert_before(type) %}constexpr int before_{{ type.name }} = __LINE__;{% endfilter %}
        {% filter insert_after(type) %}constexpr int after_{{ type.name }} = sizeof({{ "int" if type.name == "Box" else type.cpp_type }});{% endfilter %}
        {% endfor %}"#;
    project.generate(&format!("{ADD_NAME}{around}")).unwrap();
    let main = r#"#include <cstdio>
        #include <initializer_list>
        #include "model.hpp"
        using namespace odd;
        static_assert(before_Plain + before_Inner + before_Box + before_Unnamed + before_Mode + after_Inner + after_Mode > 0);
        int main() {
            for (const char* name : {Plain::label(), Outer::label(), Outer::Inner::label(), Box<int>::label(),
                                     Unnamed::label(), Either::label(), Declared::label()}) {
                std::printf("%s ", name);
            }
            std::printf("%d", last_line);
        }"#;
    let printed = project.run(&Compiler::clang(), main, &[], "-Wno-non-c-typedef-for-linkage");
    assert_eq!(printed, format!("Plain Outer Inner Box Unnamed Either Declared {}", header.lines().count()));
    assert_eq!(project.read("model.hpp"), header);
}

#[test]
fn a_compiler_names_the_original_line_or_the_added_one() {
    let project = Project::of("struct A { int a; }; static_assert(sizeof(A) == 4);\n");
    project
        .generate("{% filter add_members(classes[0]) %}\nint b;\nvoid f() { nothing(); }\n{% endfilter %}")
        .unwrap();
    let added = project.read("out/model.hpp").lines().position(|line| line.contains("nothing")).unwrap() + 1;
    let errors = project.compile_errors("out/model.hpp");
    assert!(
        errors.contains(&format!("<copy of model.hpp>:{added}:12: error: use of undeclared")),
        "{errors}"
    );
    assert!(errors.contains("model.hpp:1:36: error: static assertion failed"), "{errors}");
}

#[test]
fn every_way_to_a_header_leads_to_its_copy() {
    let project = Project::of_files(&[
        ("src/model.hpp", "#pragma once\n#include \"../shared/user.hpp\"\n#include <lib/part.hpp>\n"),
        ("shared/user.hpp", "#pragma once\n#include \"lib/part.hpp\"\nstruct User { Part part; };\n"),
        (
            "include/lib/part.hpp",
            "#pragma once\n#include \"macros.h\"\n/// [Generate(test)]\nstruct Part { INT x; };",
        ),
        ("include/lib/macros.h", "#define INT int\n"),
    ]);
    project.generate(ADD_NAME).unwrap();
    let main = "#include <cstdio>\n#include \"io_model.hpp\"\n#include <lib/part.hpp>
        int main() { std::puts(User().part.label()); }";
    assert_eq!(project.run(&Compiler::clang(), main, &[], "-I../src"), "Part\n");

    project.cxxray("export model.json -o out").unwrap();
    assert!(!project.path("out/lib/part.hpp").exists(), "a copy outlives the generator that made it");
}

#[test]
fn a_header_is_copied_alike_however_it_was_saved() {
    let header = "struct A { int a; };\n// caf?\nstruct B {\n    const char* text = \"caf?\";\n};\n";
    let project = Project::of(header);
    project.generate(ADD_NAME).unwrap();
    let expected = project.read("out/model.hpp").replace('?', "\\351");
    let windows = format!("\u{feff}{}", header.replace('\n', "\r\n"));
    let latin1: Vec<u8> = windows.bytes().map(|byte| if byte == b'?' { 0xE9 } else { byte }).collect();
    let path = project.clang.write("model.hpp", latin1);
    for _ in ["saved after the dump", "saved before the dump"] {
        project.generate(ADD_NAME).unwrap();
        assert_eq!(project.read("out/model.hpp"), expected);
        project.clang.write("model.json", project.clang.dump_header(&path));
    }
}

#[test]
fn what_cannot_be_rewritten_is_refused() {
    let header = "#define MAKE(name) struct name { int x; }\nMAKE(Made);\nstruct Written { int y; };\n";
    let project = Project::of(header);
    let printed = project.generate(ADD_NAME).unwrap_err();
    assert!(
        printed.starts_with("model.hpp:2: error: cannot add to Made: its definition is not"),
        "{printed}"
    );
    let printed = project.generate(&ADD_NAME.replace("(class)", "(class, optional=true)")).unwrap();
    assert!(printed.starts_with("model.hpp:2: warning: cannot add to Made"), "{printed}");

    let printed = project.cxxray("export model.json -o . --generator test.jinja").unwrap_err();
    assert!(printed.contains("would replace ./model.hpp"), "{printed}");
    assert_eq!(project.read("model.hpp"), header);

    project.clang.write("model.hpp", format!("\n{header}"));
    assert!(project.generate(ADD_NAME).unwrap_err().contains("cannot add to Written"));
    fs::remove_file(project.path("model.hpp")).unwrap();
    assert!(project.generate(ADD_NAME).unwrap_err().contains("model.hpp cannot be read"));
}
