//! Splits a type string into tokens. Clang's spacing is regular, and tells operators from brackets.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
    /// What stands between the quotes of a character literal.
    Character(&'a str),
    AnonymousNamespace,
    Unnamed {
        line: u32,
        column: u32,
    },
    /// The `<` of a template argument list.
    Open,
    /// The `>` of a template argument list.
    Close,
    /// A `::` with no name right before it.
    Global,
    Symbol(&'a str),
}

/// A token and its range in the text.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'a> {
    pub(super) token: Token<'a>,
    pub(super) start: usize,
    pub(super) end: usize,
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$') || !character.is_ascii()
}

pub(super) fn tokenize(text: &str) -> Vec<Lexeme<'_>> {
    let mut lexemes: Vec<Lexeme> = Vec::with_capacity(text.len() / 4 + 1);
    let mut position = 0;
    loop {
        let rest = text[position..].trim_start_matches(' ');
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else { return lexemes };
        let (token, length) = match first {
            '(' if let Some(found) = parenthesized_name(rest) => found,
            '\'' => character(rest),
            _ if is_word_character(first) => word(rest),
            _ => symbol(rest, lexemes.last().map(|last| last.token), start > position),
        };
        position = start + length;
        lexemes.push(Lexeme { token, start, end: position });
    }
}

fn word(text: &str) -> (Token<'_>, usize) {
    let length = text.find(|character| !is_word_character(character)).unwrap_or(text.len());
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    match &text[..length] {
        "L" | "u" | "U" | "u8" if text[length..].starts_with('\'') => {
            let (token, rest) = character(&text[length..]);
            (token, length + rest)
        }
        word => (if is_number { Token::Number(word) } else { Token::Word(word) }, length),
    }
}

fn character(text: &str) -> (Token<'_>, usize) {
    let earliest_end = if text.starts_with("'\\") { 3 } else { 2 };
    match text.match_indices('\'').find(|&(index, _)| index >= earliest_end) {
        Some((end, _)) => (Token::Character(&text[1..end]), end + 1),
        None => (Token::Symbol("'"), 1),
    }
}

fn symbol<'a>(text: &'a str, previous: Option<Token>, follows_space: bool) -> (Token<'a>, usize) {
    const LONG: [&str; 11] = ["...", "::", "&&", "||", "->", "<<", ">>", "<=", ">=", "==", "!="];
    let ends_name = matches!(
        previous,
        Some(
            Token::Word(_)
                | Token::Close
                | Token::Symbol(")")
                | Token::AnonymousNamespace
                | Token::Unnamed { .. }
        )
    );
    match text.as_bytes() {
        [b'<', ..] if !follows_space => (Token::Open, 1),
        // Before C++11, clang writes `> >`.
        [b'>', ..] if !follows_space || previous == Some(Token::Close) => (Token::Close, 1),
        [b':', b':', ..] if follows_space || !ends_name => (Token::Global, 2),
        _ => {
            let length =
                LONG.iter().find(|symbol| text.starts_with(**symbol)).map_or(1, |symbol| symbol.len());
            (Token::Symbol(&text[..length]), length)
        }
    }
}

/// `(anonymous namespace)`, or a name such as `(unnamed struct at path:17:2)`, whose path may hold anything.
fn parenthesized_name(text: &str) -> Option<(Token<'static>, usize)> {
    const ANONYMOUS: &str = "(anonymous namespace)";
    if text.starts_with(ANONYMOUS) {
        return Some((Token::AnonymousNamespace, ANONYMOUS.len()));
    }
    if !["(unnamed ", "(anonymous ", "(lambda at "].iter().any(|start| text.starts_with(start)) {
        return None;
    }
    text.match_indices(')').find_map(|(end, _)| {
        let mut numbers = text[..end].rsplitn(3, ':').map(str::parse);
        let (column, line) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
        Some((Token::Unnamed { line, column }, end + 1))
    })
}
