//! `cxxray decode`.

use std::process::Command;

use cxxray_testkit::run;
use serde_json::{Value, json};

use crate::{Folder, assert_has};

fn hexadecimal(word: &str) -> u64 {
    u64::from_str_radix(word.trim_start_matches("0x"), 16).unwrap()
}

#[test]
fn the_headers_of_an_elf_file_are_what_readelf_says() {
    let folder =
        Folder::with(&[("elf.hpp", "#include <elf.h>"), ("main.cpp", "int data[9] = {1}; int main() {}")]);
    folder.run("dump elf.hpp -o elf.cxxray", 0);
    for bits in [64, 32] {
        run(Command::new("g++")
            .args([&format!("-m{bits}"), "main.cpp", "-o", "program"])
            .current_dir(folder.path()));
        let readelf =
            |flag| run(Command::new("readelf").args(["-W", flag, "program"]).current_dir(folder.path()));
        let decode = |name: &str, offset: &Value, count: &Value| {
            let place = format!("--offset {offset} --count {count}");
            let records = folder
                .json(&format!("decode elf.cxxray --type Elf{bits}_{name} --bytes program {place} --json"));
            records.as_array().unwrap().clone()
        };

        let (header, said) = (&decode("Ehdr", &json!(0), &json!(1))[0], readelf("-h"));
        let after =
            |title: &str| said.split_once(title).unwrap().1.lines().next().unwrap().split_whitespace();
        assert_eq!(header["e_ident"], json!(Vec::from_iter(after("Magic:").map(hexadecimal))));
        assert_eq!(header["e_entry"], hexadecimal(after("Entry point address:").next().unwrap()));
        for (member, title) in [
            ("e_phoff", "Start of program headers:"),
            ("e_shoff", "Start of section headers:"),
            ("e_ehsize", "Size of this header:"),
            ("e_phentsize", "Size of program headers:"),
            ("e_phnum", "Number of program headers:"),
            ("e_shentsize", "Size of section headers:"),
            ("e_shnum", "Number of section headers:"),
            ("e_shstrndx", "Section header string table index:"),
        ] {
            assert_eq!(header[member].to_string(), after(title).next().unwrap(), "{member}");
        }

        let numbers = |records: Vec<Value>, members: &[&str]| -> Vec<Vec<u64>> {
            records
                .iter()
                .map(|record| members.iter().map(|&it| record[it].as_u64().unwrap()).collect())
                .collect()
        };
        let segments = decode("Phdr", &header["e_phoff"], &header["e_phnum"]);
        let said = readelf("-l");
        let rows = said
            .lines()
            .map(|line| Vec::from_iter(line.split_whitespace().filter(|it| it.starts_with("0x")).take(5)));
        let rows: Vec<Vec<u64>> =
            rows.filter(|row| row.len() == 5).map(|row| row.into_iter().map(hexadecimal).collect()).collect();
        assert_eq!(numbers(segments, &["p_offset", "p_vaddr", "p_paddr", "p_filesz", "p_memsz"]), rows);

        let sections = decode("Shdr", &header["e_shoff"], &header["e_shnum"]);
        let said = readelf("-S");
        let is_address =
            |word: &&str| word.len() == bits / 4 && word.bytes().all(|it| it.is_ascii_hexdigit());
        let row = |line: &str| {
            Vec::from_iter(line.split_whitespace().skip_while(|it| !is_address(it)).take(4).map(hexadecimal))
        };
        let rows: Vec<Vec<u64>> = said.lines().map(row).filter(|row| !row.is_empty()).collect();
        assert_eq!(numbers(sections, &["sh_addr", "sh_offset", "sh_size", "sh_entsize"]), rows);
    }
}

#[test]
fn values_are_listed_beside_their_bytes_and_too_few_bytes_are_refused() {
    let folder = Folder::with(&[("r.hpp", "enum E : char { on = 1 }; struct R { E e; long n; };")]);
    let decode = "decode r.hpp --type R --hex '01 ff ff ff 02 00 00 00'";
    assert_eq!(
        folder.run(&format!("{decode} --target i386-linux-gnu"), 0).0,
        "  Offset  Member  Bytes        Value\n       0  e       01           on\n       4  n       02 00 00 00  2\n"
    );
    let (printed, error) = folder.run(decode, 1);
    assert_eq!(printed, "");
    assert_has(&error, "1 of R take 16 bytes, and only 8 follow offset 0.");
}
