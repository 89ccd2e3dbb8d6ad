//! Builds each pair of libraries, to prove its verdict by running a program and to ask abidiff for its own.

use std::path::Path;
use std::process::Command;

use cxxray_testkit::Clang;

use crate::library_pairs::{Pair, pairs};

/// Prints the scores, and returns whether any verdict of ours is wrong or not proved.
pub(crate) fn report() -> bool {
    let (mut rows, mut is_any_wrong) = ([[0; 3]; 2], false);
    for pair in pairs() {
        let scratch = Clang::default();
        let is_breaking = pair.expected.starts_with("breaking");
        let proved = prove(&pair, &scratch);
        let is_right = pair.our_verdict() == pair.expected
            && pair.expected.replace("unchanged", "compatible").starts_with(proved);
        let is_abidiff_right =
            succeeds(scratch.folder(), "abidiff --no-added-syms 0/liba.so 1/liba.so") != is_breaking;
        if !is_right {
            eprintln!("  {}: running shows {proved}, and we say {}", pair.title, pair.our_verdict());
        } else if !is_abidiff_right {
            eprintln!("  abidiff is wrong about: {}", pair.title);
        }
        is_any_wrong |= !is_right;
        let counts = [true, is_right, is_abidiff_right].map(usize::from);
        rows[usize::from(!is_breaking)].iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
    println!("| Pairs of libraries | Count | cxxray is right | abidiff is right |\n|---|--:|--:|--:|");
    for (name, [count, ours, theirs]) in ["breaking", "not breaking"].into_iter().zip(rows) {
        println!("| {name} | {count} | {ours} | {theirs} |");
    }
    is_any_wrong
}

/// The verdict that a program built against the old library shows.
fn prove(pair: &Pair, scratch: &Clang) -> &'static str {
    let folder = scratch.folder();
    for side in 0..2 {
        scratch.write(&format!("{side}/a.hpp"), pair.text(0, side));
        scratch.write(&format!("{side}/a.cpp"), format!("#include \"a.hpp\"\n{}", pair.text(1, side)));
        assert!(
            succeeds(folder, &format!("g++ -g -shared -fPIC {side}/a.cpp -o {side}/liba.so")),
            "{}",
            pair.title
        );
    }
    scratch.write(
        "main.cpp",
        format!(
            "#include <a.hpp>\nbool works() {{ {} }}\nint main() {{ return !works(); }}",
            pair.text(2, 0)
        ),
    );
    let runs = |side| succeeds(folder, &format!("env LD_LIBRARY_PATH={side} ./main"));
    assert!(succeeds(folder, "g++ -I0 main.cpp -L0 -la -o main") && runs(0), "{}", pair.title);
    match runs(1) {
        false => "breaking",
        true if succeeds(folder, "g++ -I1 -fsyntax-only main.cpp") => "compatible",
        true => "source only",
    }
}

fn succeeds(folder: &Path, command: &str) -> bool {
    let mut words = command.split(' ');
    Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap().status.success()
}
