//! Binary files pass between 64-bit, 32-bit and big-endian programs.

use std::process::Command;

use cxxray_reflect::formats::{self, Format};
use cxxray_testkit::{Clang, Compiler, run};

use crate::support::{Types, build, text};

const HEADER: &str = include_str!("samples/portable.hpp");
/// What the program wrote on x86-64, i386 and s390x.
const FILES: [&[u8]; 3] = [
    include_bytes!("samples/portable-x86_64.bin"),
    include_bytes!("samples/portable-i386.bin"),
    include_bytes!("samples/portable-s390x.bin"),
];
const PROGRAM: &str = r#"
#include "io_model.hpp"
#include <cassert>
#include <iostream>
int main(int count, char** arguments) {
    cxxray::Manager manager;
    cxxray::BinaryAgent binary;
    if (count == 1) {
        Machine& it = manager.create<Machine>("it");
        it = {955, 4000000000U, 0.375L, 5, -700, reverse, {1.5F}, {{'a', 0.1, -2}, {'b', -1e300, 70000}}, {1, -258},
              {{"far", -(1LL << 50)}}, {3, 40}, std::make_unique<Machine>(), nullptr};
        it.next->cursor = &it.points[1].x;
        manager.set_agent(&binary);
    } else {
        std::cout << manager.restore_file(arguments[1]).message();
        const Machine& it = *manager.ref("it").as<Machine>();
        assert(it.letter == 955 && it.size == 4000000000U && it.third == 0.375L && it.low == 5 && it.high == -700);
        assert(it.gear == reverse && it.word.real == 1.5F && it.points[0].count == -2 && it.points[1].kind == 'b');
        assert(it.samples[1] == -258 && it.totals.at("far") == -(1LL << 50) && it.seen.count(40) == 1);
        assert(it.next->cursor == &it.points[1].x && *it.next->cursor == -1e300);
    }
    std::cout << manager.write(std::cout).message();
}
"#;

/// Has a program write its own file and check each machine's. Returns its types, and what it made of the last file.
fn exchange(compiler: &Compiler, launcher: &[&str], own: &[u8]) -> (Types, String) {
    let folder = Clang::default();
    let (types, program) = build(folder.folder(), HEADER, PROGRAM, compiler);
    let command = || {
        let mut command = Command::new("env");
        command.args(launcher).arg(&program);
        command
    };
    assert!(command().output().unwrap().stdout == own);
    let [first, .., last] = FILES.map(|file| run(command().arg(folder.write("file", file))));
    assert_eq!(first, last);
    (types, last)
}

#[test]
fn the_files_of_each_machine_restore_on_this_one_and_in_the_engine() {
    let (types, checkpoint) = exchange(&Compiler::clang(), &[], FILES[0]);
    for file in FILES {
        let mut objects = types.objects();
        formats::read(&mut objects, file).unwrap();
        assert_eq!(text(&objects, Format::Checkpoint), checkpoint);
    }
}

#[test]
#[ignore = "compiles the runtime once more; `make test-compilers` runs it"]
fn a_32_bit_program_writes_its_file_and_reads_the_others() {
    exchange(&Compiler::new("g++ -std=c++17 -m32"), &[], FILES[1]);
}

#[test]
#[ignore = "needs qemu and libraries for s390x; `make test-compilers` runs it"]
fn a_big_endian_program_writes_its_file_and_reads_the_others() {
    let launcher = ["qemu-s390x", "-L", "/usr/s390x-linux-gnu"];
    exchange(&Compiler::new("clang++-19 -std=c++17 --target=s390x-linux-gnu"), &launcher, FILES[2]);
}
