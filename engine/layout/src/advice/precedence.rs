//! Which declarations of a class have to keep their order, judging by the names in them.

use cxxray_model::Field;
use cxxray_model::code::is_word;
use rustc_hash::FxHashMap;

use super::class_text::{Statement, Token};

/// Pairs of statements by their positions, the earlier first.
pub(super) fn precedences(statements: &[Statement], fields: &[Field]) -> Vec<[usize; 2]> {
    let mut members = FxHashMap::<&[u8], usize>::default();
    let mut others = FxHashMap::<&[u8], Vec<usize>>::default();
    for (index, statement) in statements.iter().enumerate() {
        members.extend(fields[statement.fields.clone()].iter().map(|field| (field.name.as_bytes(), index)));
        declared_names(statement).into_iter().for_each(|name| others.entry(name).or_default().push(index));
    }
    let mut pairs = Vec::new();
    let mut tie = |a: usize, b: usize| pairs.extend((a != b).then_some([a.min(b), a.max(b)]));
    for (index, Statement { tokens, fields, .. }) in statements.iter().enumerate() {
        let is_member = !fields.is_empty();
        // A function's body sees the whole class, so what it names may stand anywhere.
        let seen = || tokens.iter().filter(move |it| is_member || it.depth == 0 || defines_type(tokens));
        let names_members = is_member || seen().any(|it| is_unevaluated(it.text));
        for token in seen() {
            let member = members.get(token.text).copied();
            member.filter(|_| names_members).into_iter().for_each(|other| tie(index, other));
            let declarers = others.get(token.text).into_iter().flatten().filter(|_| member != Some(index));
            declarers
                .filter(|&&it| is_member || !statements[it].fields.is_empty())
                .for_each(|&it| tie(index, it));
        }
        for (initialized, read) in initializer_reads(tokens) {
            members.get(initialized).zip(members.get(read)).into_iter().for_each(|(&a, &b)| tie(a, b));
        }
    }
    pairs
}

fn is_unevaluated(word: &[u8]) -> bool {
    matches!(
        word,
        b"decltype" | b"sizeof" | b"typeof" | b"__typeof__" | b"offsetof" | b"static" | b"using" | b"typedef"
    )
}

fn is_class_key(word: &[u8]) -> bool {
    matches!(word, b"struct" | b"class" | b"union" | b"enum")
}

fn defines_type(tokens: &[Token]) -> bool {
    tokens.iter().take_while(|it| it.text != b"{").any(|it| is_class_key(it.text))
}

/// The names of types and constants that a statement may declare. Too many only keep more in place.
fn declared_names<'a>(statement: &Statement<'a>) -> Vec<&'a [u8]> {
    let tokens = &statement.tokens;
    let has = |is_wanted: fn(&[u8]) -> bool| tokens.iter().any(|it| it.depth == 0 && is_wanted(it.text));
    let has_enum = tokens.iter().any(|it| it.text == b"enum");
    let is_anonymous =
        matches!(tokens[..], [.., Token { text: b"}", .. }, _]) && !statement.fields.is_empty();
    let declares = defines_type(tokens) && has(|it| it == b"{")
        || statement.fields.is_empty()
            && has(|it| is_class_key(it) || matches!(it, b"typedef" | b"using" | b"static"));
    let mut brackets = 0;
    let declared = |pair: &[Token<'a>]| {
        let [word, next] = [pair[0], pair[1]];
        brackets += i32::from(word.text == b"(") - i32::from(word.text == b")");
        let is_in_reach = if word.depth > 0 {
            has_enum || is_anonymous
        } else {
            brackets == 0 || tokens[0].text == b"typedef"
        };
        let is_last =
            matches!(next.text, b";" | b"=" | b"[" | b"," | b"(" | b")" | b"{" | b"}" | b":" | b"final");
        let is_name = is_word(word.text[0]) && !word.text[0].is_ascii_digit() && !is_keyword(word.text);
        (is_in_reach && is_last && is_name).then_some(word.text)
    };
    if declares { tokens.windows(2).filter_map(declared).collect() } else { Vec::new() }
}

fn is_keyword(word: &[u8]) -> bool {
    const KEYWORDS: &str =
        "bool char short int long unsigned float double void const sizeof alignas true false nullptr";
    is_class_key(word) || KEYWORDS.split(' ').any(|it| it.as_bytes() == word)
}

/// Each name that a constructor initializes, with each word of its initializer.
fn initializer_reads<'a>(tokens: &[Token<'a>]) -> Vec<(&'a [u8], &'a [u8])> {
    let mut reads = Vec::new();
    for (index, run) in tokens.windows(3).enumerate() {
        if run[0].depth == 0 && matches!(run[0].text, b":" | b",") && matches!(run[2].text, b"(" | b"{") {
            let mut depth = 0;
            let inside = tokens[index + 2..].iter().take_while(|it| {
                depth +=
                    i32::from(matches!(it.text, b"(" | b"{")) - i32::from(matches!(it.text, b")" | b"}"));
                depth > 0
            });
            reads.extend(inside.map(|it| (run[1].text, it.text)));
        }
    }
    reads
}
