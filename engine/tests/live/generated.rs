//! The runtime's files that are made from the engine's data. `make runtime-facts` remakes them.

use std::any::Any;
use std::fs;
use std::path::Path;
use std::process::Command;

use cxxray_engine::layout::Target;
use cxxray_reflect::facts::{self, Fact};
use cxxray_reflect::schema::units::table::{self, Dimension};
use cxxray_testkit::{Clang, run};

#[test]
fn the_runtimes_headers_are_current() {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime/cxxray");
    for (path, text) in [constants(), units(), target_name()] {
        if std::env::var_os("CXXRAY_REMAKE").is_some() {
            fs::write(runtime.join(path), &text).unwrap();
        }
        let is_current = fs::read_to_string(runtime.join(path)).is_ok_and(|found| found == text);
        assert!(is_current, "{path} is out of date; run `make runtime-facts`");
    }
}

#[test]
fn a_program_knows_the_name_of_its_target() {
    let clang = Clang::default();
    let chain = clang.write("target.txt", target_chain());
    for target in Target::all() {
        let mut command = Command::new("clang++-19");
        let found = run(command.args(["-x", "c++", "-E", "-P", "-target", target.name]).arg(&chain));
        assert_eq!(found.trim(), format!("{:?};", target.family));
    }
}

type Header = (&'static str, String);

fn header(path: &'static str, source: &str, includes: &[&str], body: &str) -> Header {
    let guard = format!("CXXRAY_{}", path.to_uppercase().replace(['/', '.'], "_"));
    let includes: String = includes.iter().map(|name| format!("#include <{name}>\n")).collect();
    let text = format!(
        "// Generated from cxxray's engine/{source} by `make runtime-facts`. Do not edit.\n\
         #ifndef {guard}\n#define {guard}\n\n{includes}\n// clang-format off\n\
         namespace cxxray::detail {{\n\n{body}\n}} // namespace cxxray::detail\n// clang-format on\n\n#endif\n"
    );
    (path, text)
}

fn constants() -> Header {
    let declare = |facts: &[Fact]| -> String {
        let line = |fact: &Fact| {
            let ((ty, value), name) = (literal(fact.value), fact.name.to_lowercase());
            format!("///{}\ninline constexpr {ty} {name} = {value};\n", fact.doc)
        };
        facts.iter().map(line).collect()
    };
    let [general, binary, image] = [facts::ALL, facts::binary::ALL, facts::image::ALL].map(declare);
    let check = "(modernize-raw-string-literal)";
    let body = format!(
        "// NOLINTBEGIN{check}\n{general}\nnamespace binary {{\n{binary}}} // namespace binary\n\n\
         namespace image {{\n{image}}} // namespace image\n// NOLINTEND{check}\n"
    );
    header("detail/facts.hpp", "reflect/src/facts.rs", &["cstddef", "cstdint", "string_view"], &body)
}

/// The C++ type and literal for a value.
fn literal(value: &dyn Any) -> (&'static str, String) {
    let number = |ty, digits: Option<String>| digits.map(|digits| (ty, digits));
    let text = value.downcast_ref::<&str>().map(|text| text.as_bytes()).or(value.downcast_ref().copied());
    number("std::size_t", value.downcast_ref().map(usize::to_string))
        .or(number("std::uint32_t", value.downcast_ref().map(u32::to_string)))
        .or(number("std::uint64_t", value.downcast_ref().map(u64::to_string)))
        .or(text.map(|bytes| ("std::string_view", quoted(bytes))))
        .expect("a fact is a usize, u32, u64, &str or &[u8]")
}

/// An octal escape ends after three digits, whatever follows it.
fn quoted(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(spell).collect::<String>())
}

fn units() -> Header {
    let list = |name: &str, doc: &str, units: &[(&str, f64, Dimension)]| {
        let row = |(names, factor, dimension): &(&str, f64, Dimension)| {
            let powers = dimension.map(|power| power.to_string()).join(", ");
            format!("    {{{}, {factor:?}, {{{powers}}}}},\n", quoted(names.as_bytes()))
        };
        let rows: String = units.iter().map(row).collect();
        format!("\n/// {doc}\ninline constexpr NamedUnit {name}[] = {{\n{rows}}};\n")
    };
    let plain = |rows: &[(&'static str, f64)]| -> Vec<_> {
        rows.iter().map(|&(names, factor)| (names, factor, Dimension::default())).collect()
    };
    let body = [
        format!("using Dimension = std::array<long long, {}>;\n\n", Dimension::default().len()),
        "struct NamedUnit {\n    /// Separated by spaces.\n    std::string_view names;\n    double factor;\n    \
         Dimension dimension;\n};\n"
            .to_owned(),
        list("metric_units", "These take prefixes. A factor is a size in base units.", table::METRIC),
        list("other_units", "These take none.", table::OTHER),
        list("unit_prefixes", "The prefixes.", &plain(table::PREFIXES)),
        list("unit_zeros", "How far absolute zero lies below the zero of a scale.", &plain(table::ZEROS)),
    ];
    let source = "reflect/src/schema/units/table.rs";
    header("src/text/unit_table.hpp", source, &["array", "string_view"], &body.concat())
}

fn target_name() -> Header {
    let body = format!(
        "/// What a program wrote as its target when only ten had names.\n\
         inline constexpr std::string_view name_in_first_release =\n\
         #if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__\n    \"unknown-big-endian\";\n\
         #else\n    sizeof(void*) == 8 ? \"unknown-64-bit\" : \"unknown-32-bit\";\n#endif\n\n\
         inline constexpr std::string_view target_name =\n{}",
        target_chain()
    );
    header("src/image/target_name.hpp", "layout/src/target/table.rs", &["string_view"], &body)
}

fn target_chain() -> String {
    let branch = |target: &Target| format!("#elif {}\n    {:?};\n", target.condition, target.name);
    let branches: String = Target::all().iter().filter(|it| it.name == it.family).map(branch).collect();
    format!("{}#else\n    name_in_first_release;\n#endif\n", branches.replacen("#elif", "#if", 1))
}
