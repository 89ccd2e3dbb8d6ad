//! Users' text in generated files, where it must stay text.

use std::collections::BTreeSet;
use std::fmt::Write;

use cxxray_model::{Decl, Model};
use cxxray_reflect::schema::is_cxx_keyword;
use serde::Serialize;

/// A C++ string literal.
pub(crate) fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        if matches!(character, '"' | '\\') || (character == '?' && literal.ends_with('?')) {
            literal.extend(['\\', character]);
        } else if character == '\n' {
            literal.push_str("\\n");
        } else if is_inert(character) {
            literal.push(character);
        } else {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(literal, "\\{byte:03o}");
            }
        }
    }
    literal + "\""
}

/// Text for a `//` comment, which must neither end it nor carry it on to the next line.
pub(crate) fn comment(text: &str) -> String {
    let safe = |character| if is_inert(character) && character != '\\' { character } else { ' ' };
    text.chars().map(safe).collect::<String>().replace("??", "? ?").replace("??", "? ?")
}

/// Text for a quoted CMake argument.
pub(super) fn cmake(text: &str) -> String {
    let mut argument = String::new();
    for character in text.chars() {
        match character {
            '"' | '\\' | '$' | ';' => argument.extend(['\\', character]),
            '\n' => argument.push_str("\\n"),
            _ => argument.push(character),
        }
    }
    argument
}

/// Compilers warn of the marks that reorder text, and control characters end lines.
fn is_inert(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{200e}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Any text as the tail of an identifier.
pub(crate) fn identifier(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The identifiers in generated code that a user's macro could replace.
pub(crate) fn words_in(code: &str, is_generated: impl Fn(&str) -> bool) -> BTreeSet<&str> {
    let is_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    let mut words = BTreeSet::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let mut is_in_string = false;
        let mut is_escaped = false;
        let outside_strings = line.split(|character| {
            is_in_string ^= character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_in_string || !is_word(character)
        });
        words.extend(outside_strings.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit())));
    }
    let is_needed = |word: &str| {
        word == "offsetof"
            || word == "defined"
            || word.starts_with("CXXRAY_")
            || word.starts_with("cxxray_symbol_")
    };
    words.retain(|word| !is_needed(word) && !is_cxx_keyword(word) && !is_generated(word));
    words
}

#[derive(Serialize)]
pub(super) struct Macro {
    name: String,
    value: String,
}

/// What lets C headers compile as C++: C's own keywords, and other names for members that are C++ keywords.
pub(super) fn c_macros(model: &Model) -> Vec<Macro> {
    let records = model.records().filter(|&(id, _)| model.is_mine(Decl::Record(id)));
    let names = records.flat_map(|(_, record)| {
        let fields = record.definition.iter().flat_map(|definition| &definition.fields);
        fields.map(|field| &field.name).chain([&record.header.name])
    });
    let keywords: BTreeSet<&String> = names.filter(|name| is_cxx_keyword(name)).collect();
    // These are operators to the preprocessor, which refuses to define them.
    let operators =
        ["and", "and_eq", "bitand", "bitor", "compl", "not", "not_eq", "or", "or_eq", "xor", "xor_eq"];
    let renamed = keywords.into_iter().filter(|keyword| !operators.contains(&keyword.as_str()));
    let translated = [
        ("restrict", "__restrict"),
        ("_Bool", "bool"),
        ("_Alignas", "alignas"),
        ("_Alignof", "alignof"),
        ("_Static_assert", "static_assert"),
    ];
    let translated = translated.map(|(name, value)| Macro { name: name.into(), value: value.into() });
    translated
        .into_iter()
        .chain(renamed.map(|name| Macro { name: name.clone(), value: format!("{name}_") }))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_string_or_comment() {
        assert_eq!(quoted("a\"b\\\n??/\u{202e}°"), r#""a\"b\\\n?\?/\342\200\256°""#);
        assert_eq!(comment("a\nb ???/ \\"), "a b ? ? ?/  ");
        assert_eq!(cmake("a\" ${b};"), r#"a\" \${b}\;"#);
    }

    #[test]
    fn words_are_found_outside_strings_and_comments() {
        let code = "// no\ntable.field(\"not \\\" this\", offsetof(Car_1, speed), 12U); const";
        let words: Vec<&str> = words_in(code, |word| word == "Car_1").into_iter().collect();
        assert_eq!(words, ["field", "speed", "table"]);
    }
}
