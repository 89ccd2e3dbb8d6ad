//! An export that is older than its header.

use cxxray_testkit::Compiler;

use crate::Project;

#[test]
fn a_write_names_each_class_that_has_gained_a_member() {
    let header = |more: &str| {
        format!(
            "#include <vector>
             struct InPadding {{ double value; char tag; {more} }};
             class AtTheEnd {{ public: AtTheEnd() {{}} int value = 0; {more} }};
             struct Base {{ virtual ~Base() = default; }};
             struct AtTheStart : Base {{ {more} int first = 0; }};
             struct Between {{ Between() {{}} char before = 0; {more} char after = 0; }};
             struct Holder {{ std::vector<Between> all; }};
             struct Same {{ char tag; alignas(16) double value; }};"
        )
    };
    let scratch = Project::new("");
    scratch.export_source("model.hpp", &header(""));
    scratch.clang.write("model.hpp", header("int added = 0;"));
    let printed = scratch.run(
        &Compiler::clang(),
        r#"for (const char* type : {"InPadding", "AtTheEnd", "AtTheStart", "Holder", "Same"}) {
            cxxray::Manager alone;
            alone.declare(std::string(type) + " it");
            std::stringstream file;
            const std::string message = alone.write(file).message();
            std::cout << message.substr(0, message.find(" has a member that its export lacks")) << ", ";
        }"#,
    );
    assert_eq!(printed, "it: InPadding, it: AtTheEnd, it: AtTheStart, it: Between, , ");
}

#[test]
fn enumerators_have_the_compilers_values() {
    let header = |modes: &str| {
        format!(
            "class Pump {{ enum Gear {{ {modes} }}; Gear gear = Run; public: enum class Mode {{ {modes} }} mode = Mode::Run; bool is_idle() {{ return gear == Idle; }} }};"
        )
    };
    let scratch = Project::new("");
    scratch.export_source("model.hpp", &header("Idle, Run"));
    scratch.clang.write("model.hpp", header("Idle, Warm, Run"));
    for compiler in [Compiler::gcc(), Compiler::clang()] {
        let printed =
            scratch.run(&compiler, r#"manager.create<Pump>("p"); assert(manager.write(std::cout));"#);
        assert!(printed.contains("p.gear = Run ;\np.mode = Run ;\n"), "{printed}");
    }
}
