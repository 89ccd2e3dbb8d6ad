//! A few lines of C that make a compiler state its sizes, alignments and byte order, whatever flags it has.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::dump::parse_layout_text;

/// Numbers that a compiler has stated, by name.
pub type Facts = BTreeMap<String, u64>;

/// What the names in a probe start with. In a dump, they are the enumerators of `enum cxxray_probe`.
pub(crate) const PREFIX: &str = "cxxray_";

/// `-fpack-struct` does not reach `_Alignof`, but older GCCs have only the other way.
const PRELUDE: &str = "\
#ifdef __clang__
#define CXXRAY_ALIGN(type) _Alignof(type)
#else
#define CXXRAY_ALIGN(type) __builtin_offsetof(struct cxxray_with_##type, value)
#endif
#define CXXRAY_TYPE(name, type) typedef type name; struct cxxray_with_##name { char first; name value; };
CXXRAY_TYPE(short_t, short)
CXXRAY_TYPE(long_long_t, long long)
CXXRAY_TYPE(long_double_t, long double)
#ifdef __SIZEOF_INT128__
CXXRAY_TYPE(int128_t, __int128)
#endif
enum small_enum { small_value };
struct one_byte { char only; };
struct seven_bytes { char all[7]; };
struct fifteen_bytes { char all[15]; };
struct with_bits { char first; long bits : 4; };
struct most_aligned { char only; } __attribute__((aligned));
#ifdef __clang__
typedef char large_vector __attribute__((vector_size(256)));
#endif
";

/// Each fact's name, the macro without which it cannot be asked, and its value.
const QUESTIONS: [(&str, &str, &str); 22] = [
    ("clang", "__clang__", "__clang_major__"),
    ("big_endian", "__BYTE_ORDER__", "__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__"),
    ("pointer", "", "sizeof(void *)"),
    ("int", "", "sizeof(int)"),
    ("long", "", "sizeof(long)"),
    ("double", "", "sizeof(double)"),
    ("long_double", "", "sizeof(long double)"),
    ("long_double_digits", "__LDBL_MANT_DIG__", "__LDBL_MANT_DIG__"),
    ("char32", "__CHAR32_TYPE__", "sizeof(__CHAR32_TYPE__)"),
    ("wchar", "__WCHAR_TYPE__", "sizeof(__WCHAR_TYPE__)"),
    ("wchar_signed", "__WCHAR_TYPE__", "(__WCHAR_TYPE__)-1 < 0"),
    ("char_signed", "", "(char)-1 < 0"),
    ("enum", "", "sizeof(enum small_enum)"),
    ("short_align", "", "CXXRAY_ALIGN(short_t)"),
    ("scalar_align", "", "CXXRAY_ALIGN(long_long_t)"),
    ("long_double_align", "", "CXXRAY_ALIGN(long_double_t)"),
    ("int128_align", "__SIZEOF_INT128__", "CXXRAY_ALIGN(int128_t)"),
    ("largest_align", "", "__alignof__(struct most_aligned)"),
    ("record_align", "", "sizeof(struct one_byte)"),
    ("ms_bit_fields", "", "sizeof(struct with_bits) > sizeof(long)"),
    ("vector_align", "__clang__", "_Alignof(large_vector)"),
    (
        "atomic",
        "__clang__",
        "sizeof(_Atomic(struct fifteen_bytes)) == 16 ? 16 : sizeof(_Atomic(struct seven_bytes)) == 8 ? 8 : \
         sizeof(int) == 4 ? 4 : 0",
    ),
];

fn each_question(line: impl Fn(&str, &str) -> String) -> String {
    let mut text = String::new();
    for (name, needs, value) in QUESTIONS {
        let condition = if needs.is_empty() { "1".to_owned() } else { format!("defined {needs}") };
        _ = writeln!(text, "#if {condition}\n{}\n#endif", line(name, value));
    }
    text
}

/// The probe whose answers clang prints under `-fdump-record-layouts`.
pub fn for_layouts() -> String {
    PRELUDE.to_owned() + &each_question(number_question)
}

/// Declares a record whose size gives a number, and has clang lay it out.
pub(crate) fn number_question(name: &str, value: &str) -> String {
    format!(
        "struct {PREFIX}is_{name} {{ char it[1 + ({value})]; }}; \
         enum {{ {PREFIX}ask_{name} = sizeof(struct {PREFIX}is_{name}) }};"
    )
}

/// The answers in clang's layout text.
pub fn read_layouts(text: &str) -> Facts {
    let answers = parse_layout_text(text).filter_map(|(name, layout)| {
        let name = name.strip_prefix("struct ")?.strip_prefix(PREFIX)?.strip_prefix("is_")?;
        Some((name.to_owned(), layout.size.checked_sub(1)?))
    });
    answers.collect()
}

/// The probe whose answers GCC and its kin write into their assembly, for any processor.
pub fn for_assembly() -> String {
    let line = |name: &str, value: &str| {
        format!(r#"__asm__ volatile("\n.ascii \"{PREFIX}is {name} %0\"" : : "n"((int)({value})));"#)
    };
    format!("{PRELUDE}void {PREFIX}probe(void) {{\n{}}}\n", each_question(line))
}

/// The answers in assembly, where a number may follow a sign such as `$` or `#`.
pub fn read_assembly(text: &str) -> Facts {
    let start = format!("\"{PREFIX}is ");
    let answers = text.lines().filter_map(|line| {
        let (name, value) = line.split_once(&start)?.1.split_once(' ')?;
        Some((name.to_owned(), value.trim_matches(|it: char| !it.is_ascii_digit()).parse().ok()?))
    });
    answers.collect()
}
