//! What the page makes, in compiled programs.

use std::fs;
use std::process::Command;

use cxxray_protocol::live::{Act, Button, Format, Holder};
use cxxray_testkit::{Clang, Compiler, run};

use crate::support::build;

const HEADER: &str = "#include <optional>
    #include <string>
    struct Shape { virtual ~Shape() = default; int id = 1; };
    struct Circle : Shape { double radius = 2; };
    struct Keeper {
        ~Keeper() { delete shape; delete[] spares; }
        Shape* shape = nullptr;
        Circle* spares = nullptr;
        Keeper* neighbour = nullptr;
    };
    struct Opaque { ~Opaque(); Shape* shape = nullptr; };
    struct P { int x = 4; double y = 0.5; };
    struct R {
        P a{}; P b = {}; P c = P(); P d{7}; P e[2]{};
        std::optional<int> o = std::nullopt; std::optional<int> p{std::nullopt}; std::optional<int> q = {}; std::optional<int> r = 3;
        std::optional<std::string> s = std::nullopt; std::optional<P> t = P{}; std::optional<int> u = {std::nullopt};
    };
    struct Apple { int size = 1; }; struct Zebra { int size = 2; };";

const MAIN: &str = r#"#include <iostream>
    #include "io_model.hpp"
    Opaque::~Opaque() { delete shape; }
    int main(int, char** arguments) {
        const std::string task = arguments[1];
        Keeper k;
        R r;
        cxxray::Manager manager;
        if (task == "defaults") {
            manager.add("r", r);
            return manager.write_file(arguments[2]) ? 0 : 1;
        }
        if (task == "root") {
            cxxray::Image image;
            if (!image.load_file(arguments[2])) return 1;
            std::cout << (image.root<Zebra>() != nullptr ? "zebra" : "other");
            return 0;
        }
        if (task == "added") manager.add("keeper", k);
        if (task == "mistyped") manager.add("keeper", r);
        if (const cxxray::Result result = manager.restore_file(arguments[2]); !result) {
            std::cout << result.message();
            return 0;
        }
        const auto* keeper = static_cast<const Keeper*>(manager.find("keeper")->address);
        std::cout << (keeper == &k) << ' ' << dynamic_cast<Circle&>(*keeper->shape).radius << ' '
                  << keeper->spares[0].id << ' ' << (keeper->neighbour->neighbour == keeper);
    }"#;

#[test]
fn programs_agree_with_new_objects_and_restore_the_pages_files() {
    let folder = Clang::default();
    let (types, program) = build(folder.folder(), HEADER, MAIN, &Compiler::gcc());
    let path = folder.folder().join("file");
    let output = |task: &str, file: &[u8]| {
        fs::write(&path, file).unwrap();
        run(Command::new(&program).arg(task).arg(&path))
    };
    let values = |text: &str| {
        Vec::from_iter(
            text.lines().filter(|it| it.contains(" r.") || it.starts_with("r.")).map(str::to_owned),
        )
    };

    let mut page = types.page();
    page.act(Act::New("R".into()));
    output("defaults", b"");
    assert_eq!(values(&page.checkpoint()), values(&fs::read_to_string(&path).unwrap()));
    page.has(&["r.a.x = 4", "r.d.y = 0.5"]);

    let mut page = types.page();
    page.act(Act::New("Keeper".into()));
    assert_eq!(page.options("keeper.shape"), ["NULL", "new Shape", "new Circle"]);
    page.enter("keeper.shape", "new Circle");
    page.enter("cxxray_heap_0.radius", "3.5");
    assert_eq!(page.options("keeper.spares").last().unwrap(), "new Circle[1]");
    page.enter("keeper.spares", "new Circle[1]");
    page.enter("keeper.neighbour", "new Keeper");
    page.act(Act::Hold("cxxray_heap_2".into(), Holder::Manager));
    page.enter("keeper2.neighbour", "&keeper");
    page.act(Act::New("Opaque".into()));
    page.enter("opaque.shape", "new Circle");
    for format in [Format::Checkpoint, Format::Graph, Format::Json, Format::Binary] {
        let file = page.editor.file(format).unwrap().bytes;
        assert_eq!(output("added", &file), "1 3.5 1 1", "{format:?}");
        assert_eq!(output("alone", &file), "0 3.5 1 1", "{format:?}");
        assert!(output("mistyped", &file).contains("with the type R"), "{format:?}");
    }
    page.act(Act::Hold("keeper".into(), Holder::Program));
    assert!(!page.checkpoint().contains("\nKeeper keeper ;"));
    assert_eq!(output("added", page.checkpoint().as_bytes()), "1 3.5 1 1");

    let mut page = types.page();
    page.act(Act::New("Zebra".into()));
    page.act(Act::New("Apple".into()));
    assert_eq!(output("root", &page.editor.file(Format::Image).unwrap().bytes), "zebra");
    page.press("apple", Button::Root);
    assert_eq!(output("root", &page.editor.file(Format::Image).unwrap().bytes), "other");
}
