//! The engine and a compiled program accept and refuse the same files, and read the same values.

mod limits;
mod mutations;
mod plain_forms;
mod spellings;
mod trick;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, thread};

use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::objects::Storage;

use cxxray_testkit::{Compiler, run};

use crate::support::{Types, build};

const MORE_TYPES: &str = "
struct Tree { std::vector<Tree> branches; };
struct Leaf { std::string name; };
struct Bush { std::vector<Bush> branches; std::optional<Leaf> leaf; std::variant<int, Leaf> bud; };
struct Gauges {
    double heat;   // (C)
    double rate;   // (r/s)
    double angle;  // (d)
    double length; // (M)
    double thrust; // (oz)
    double energy; // (kWh)
    double charge; // (mAh)
    double pull;   // (m/s²)
};
namespace ship { struct Hull { int id = 0; }; struct Deck : Hull { int id = 0; }; struct Ferry : Deck { int id = 0; }; }
struct Cell { int first; int second; };
struct Rack { Cell** cells; double* cursor; std::pair<int, std::vector<int>> burst; };
struct Cargo {
    int leg = 1;
    std::vector<int> stops{1, 2};
    std::optional<int> berth = 3;
};
struct Buffer { int count = 0; std::unique_ptr<int[]> items; ///< [Length(count)]
};
#include <bitset>
#include <chrono>
#include <complex>
#include <filesystem>
#include <valarray>
inline double halve(double value) { return value / 2; }
struct Code { int value_ = 0; };
struct Digits { int digits = 0; };
namespace cxxray { template <class T> struct Adapter; }
template <> struct cxxray::Adapter<Code> {
    using Plain = Digits;
    static Plain save(const Code& code) { return {code.value_}; }
    static void restore(Code& code, const Plain& plain) { code.value_ = plain.digits; }
};
struct Adapted {
    std::chrono::milliseconds period{};
    std::chrono::steady_clock::time_point started;
    std::complex<double> impedance;
    std::bitset<3> flags;
    std::valarray<float> weights;
    std::filesystem::path folder;
    double (*scale)(double) = nullptr;
    Code code;
};
";

/// The engine takes the place of a program that has the externs of a file. This program has none.
const HAS_EXTERN: &str = "the file needs an extern";

/// The checkpoint of what was read, or why it was refused.
type Verdict = Result<String, String>;

struct Twins {
    types: Types,
    program: PathBuf,
}

static TWINS: LazyLock<Twins> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("agreement");
    _ = fs::remove_dir_all(&folder);
    let header = [include_str!("../samples/kinds.hpp"), MORE_TYPES].concat();
    let (types, program) = build(&folder, &header, include_str!("reader.cpp"), &Compiler::clang());
    Twins { types, program }
});

/// What the engine and the program make of each file. The files stay, in a folder named after the test.
fn verdicts(files: &[impl AsRef<[u8]>]) -> Vec<[Verdict; 2]> {
    let folder = TWINS.program.with_file_name(thread::current().name().unwrap_or("main").replace(':', "-"));
    fs::create_dir_all(&folder).unwrap();
    let names: Vec<String> = (0..files.len()).map(|index| index.to_string()).collect();
    names.iter().zip(files).for_each(|(name, file)| fs::write(folder.join(name), file).unwrap());
    run(Command::new(&TWINS.program).args(&names).current_dir(&folder));
    let both = |(name, file): (&String, &_)| {
        let read = |ending| fs::read(folder.join(name).with_extension(ending)).map(|it| lossy(&it));
        let refusal =
            |_| read("refused").unwrap_or_else(|_| panic!("a crash on {}/{name}", folder.display()));
        [engine_verdict(AsRef::as_ref(file)), read("accepted").map_err(refusal)]
    };
    names.iter().zip(files).map(both).collect()
}

fn engine_verdict(file: &[u8]) -> Verdict {
    let mut objects = TWINS.types.objects();
    formats::read(&mut objects, file).map_err(|error| error.to_string())?;
    if objects.iter().any(|(_, object)| object.storage == Storage::Extern) {
        return Err(HAS_EXTERN.to_owned());
    }
    Ok(formats::write(&objects, Format::Checkpoint).map_or_else(|it| it.to_string(), |it| lossy(&it)))
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// How two verdicts differ, if they do.
fn difference([engine, program]: &[Verdict; 2]) -> Option<String> {
    match (engine, program) {
        (Err(_), Err(_)) => None,
        (Err(error), _) if error == HAS_EXTERN => None,
        (Ok(_), Err(error)) => Some(format!("only the program refuses: {error:.200}")),
        (Err(error), Ok(_)) => Some(format!("only the engine refuses: {error:.200}")),
        (Ok(ours), Ok(theirs)) => {
            let mut lines = ours.lines().chain(["the end"]).zip(theirs.lines().chain(["the end"]));
            lines.find(|(ours, theirs)| ours != theirs).map(|it| format!("engine and program: {it:.200?}"))
        }
    }
}

/// Asserts that both agree on each file. One with a statement gives that, and any other is refused.
#[track_caller]
fn check(cases: &[(impl AsRef<[u8]>, Option<&str>)]) {
    let files: Vec<&[u8]> = cases.iter().map(|case| case.0.as_ref()).collect();
    let mut failures = String::new();
    for (index, verdicts) in verdicts(&files).iter().enumerate() {
        let is_expected = match (&verdicts[0], cases[index].1) {
            (Ok(checkpoint), Some(statement)) => checkpoint.contains(&format!("{statement} ;\n")),
            (verdict, expected) => verdict.is_err() && expected.is_none(),
        };
        let surprise = (!is_expected).then(|| format!("both give {:.300}", format!("{:?}", verdicts[0])));
        if let Some(failure) = difference(verdicts).or(surprise) {
            failures += &format!("case {index}, {:.120}\n    {failure}\n", lossy(files[index]));
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}
