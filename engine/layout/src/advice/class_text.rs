//! The body of a class as its header has it: its declarations, each with its comments.

use std::ops::Range;

use cxxray_model::code::{Code, is_word};
use cxxray_model::{Field, Model, RecordId};

use super::patch::NoPatch;
use super::reorder::core_type;

/// A word or a sign of the code.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a [u8],
    at: usize,
    /// How many braces within the body lie around it. A brace does not count itself.
    pub(super) depth: usize,
}

/// A declaration in the body, or an access label.
#[derive(Default)]
pub(super) struct Statement<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    /// The positions of the fields that it declares.
    pub(super) fields: Range<usize>,
    /// Its bytes, with its comments.
    pub(super) range: Range<usize>,
    /// Whether those are whole lines.
    pub(super) is_lines: bool,
    /// Whether a macro or a directive hides where it starts or ends, so that it has to stay.
    pub(super) is_pinned: bool,
    /// Tells apart the branches of `#if`, and the stretches between other directives.
    pub(super) region: [usize; 2],
}

/// The statements of a record that has fields.
pub(super) fn statements<'a>(
    model: &Model,
    id: RecordId,
    code: &'a Code,
) -> Result<Vec<Statement<'a>>, NoPatch> {
    let fields = model.fields(id);
    let file = fields.first().and_then(|field| field.location).ok_or(NoPatch::Tangled)?.file;
    if fields.iter().any(|field| field.location.is_none_or(|at| at.file != file)) {
        return Err(NoPatch::Tangled);
    }
    let anchors: Option<Vec<(usize, bool)>> = fields.iter().map(|field| anchor(field, code)).collect();
    let anchors = anchors.ok_or(NoPatch::Changed)?;
    let types = fields.iter().filter_map(|field| model.header(core_type(model, field)?).location);
    let own_types: Vec<usize> =
        types.filter(|at| at.file == file).flat_map(|at| code.offsets_of(at)).collect();

    let body = opening_brace(code, anchors[0].0).ok_or(NoPatch::Tangled)? + 1;
    let mut statements = split(&tokens(code, body), &anchors, &own_types);
    if statements.last().map(|last| last.fields.end) != Some(fields.len()) {
        return Err(NoPatch::Tangled);
    }
    find_regions(code, body, &mut statements);
    let mut floor = line_end(code, body).unwrap_or(body);
    for statement in &mut statements {
        (statement.range, statement.is_lines) = with_comments(code, statement.span(), floor);
        floor = statement.range.end;
        if let Some(&(name, _)) = anchors[statement.fields.clone()].first() {
            statement.is_pinned |= starts_with_lone_macro(code, &statement.tokens, name);
        }
    }
    Ok(statements)
}

impl Statement<'_> {
    fn span(&self) -> Range<usize> {
        let last = self.tokens[self.tokens.len() - 1];
        self.tokens[0].at..last.at + last.text.len()
    }
}

/// Where a field is declared, and whether a macro does that. Nothing, if the text there is another.
fn anchor(field: &Field, code: &Code) -> Option<(usize, bool)> {
    code.offsets_of(field.location?).find_map(|at| {
        let word = code.word_at(at);
        let is_unnamed = field.name.is_empty()
            && (field.bit_width.is_some() || matches!(word, b"union" | b"struct" | b"class"));
        let is_plain = is_unnamed || !word.is_empty() && word == field.name.as_bytes();
        (is_plain || code.may_hide(at, &field.name)).then_some((at, !is_plain))
    })
}

fn is_macro_name(word: &[u8]) -> bool {
    word.len() > 1 && word.iter().any(u8::is_ascii_uppercase) && !word.iter().any(u8::is_ascii_lowercase)
}

fn opening_brace(code: &Code, inside: usize) -> Option<usize> {
    let mut depth = 1;
    code.bare[..inside].iter().rposition(|&byte| {
        depth += i32::from(byte == b'}') - i32::from(byte == b'{');
        depth == 0
    })
}

/// The tokens from `at` up to the brace that closes the body.
fn tokens(code: &Code, mut at: usize) -> Vec<Token<'_>> {
    let (mut tokens, mut depth) = (Vec::new(), 0_usize);
    while let Some(&byte) = code.bare.get(at).filter(|&&byte| byte != b'}' || depth > 0) {
        let length = if code.bare[at..].starts_with(b"::") { 2 } else { code.word_at(at).len().max(1) };
        depth -= usize::from(byte == b'}');
        tokens.extend((!byte.is_ascii_whitespace()).then(|| Token {
            text: &code.bare[at..at + length],
            at,
            depth,
        }));
        depth += usize::from(byte == b'{');
        at += length;
    }
    tokens
}

/// `own_types` are where the types of the fields are defined, whose braces end no statement.
fn split<'a>(tokens: &[Token<'a>], anchors: &[(usize, bool)], own_types: &[usize]) -> Vec<Statement<'a>> {
    let (mut statements, mut open, mut defines_type) = (Vec::new(), Statement::default(), false);
    for (index, &token) in tokens.iter().enumerate() {
        open.tokens.push(token);
        let next = tokens.get(index + 1);
        if token.depth > 0 {
            continue;
        }
        while let Some(&(_, is_macro)) = anchors.get(open.fields.end).filter(|it| it.0 == token.at) {
            open.fields.end += 1;
            open.is_pinned |= is_macro;
        }
        defines_type |= matches!(token.text, b"{") && own_types.iter().any(|at| open.span().contains(at));
        let is_access =
            |it: &Token| matches!(it.text, b"public" | b"protected" | b"private" | b"signals" | b"Q_SIGNALS");
        let is_end = match token.text {
            b";" => true,
            _ if !open.fields.is_empty() => false,
            b"}" => !defines_type && next.is_none_or(|next| !matches!(next.text, b";" | b"," | b"{")),
            b":" => open.tokens.iter().rev().take(3).any(is_access),
            _ => false,
        };
        if is_end || next.is_none() {
            let fields = open.fields.end..open.fields.end;
            statements.push(std::mem::replace(&mut open, Statement { fields, ..Statement::default() }));
            defines_type = false;
        }
    }
    statements
}

fn find_regions(code: &Code, body: usize, statements: &mut [Statement]) {
    let first = code.directives.partition_point(|it| it.range.start < body);
    let mut directives = code.directives[first..].iter().peekable();
    let (mut branches, mut stretch) = (Vec::new(), 0);
    for statement in statements {
        let span = statement.span();
        let mut regions = [[0; 2]; 2];
        for (region, end) in regions.iter_mut().zip([span.start, span.end]) {
            while let Some(directive) = directives.next_if(|it| it.range.start < end) {
                let name = directive.name.as_str();
                let closes = name == "endif" || name.starts_with("el");
                let is_barrier = if closes { branches.pop().is_none() } else { !name.starts_with("if") };
                if is_barrier && (closes || end == span.start || name != "pragma") {
                    stretch += 1;
                }
                branches.extend(
                    (name.starts_with("if") || name.starts_with("el")).then_some(directive.range.start),
                );
            }
            *region = [branches.last().copied().unwrap_or(0), stretch];
        }
        statement.region = regions[0];
        statement.is_pinned |= regions[0] != regions[1];
    }
}

/// The start of the next line, if no code lies between.
fn line_end(code: &Code, at: usize) -> Option<usize> {
    let length = code.bare[at..].iter().position(|&byte| byte == b'\n' || !byte.is_ascii_whitespace())?;
    (code.bare[at + length] == b'\n').then_some(at + length + 1)
}

/// Widens a statement's `span` to its comments, though not below `floor`. It tells whether they are whole lines.
fn with_comments(code: &Code, span: Range<usize>, floor: usize) -> (Range<usize>, bool) {
    let directive =
        code.directives[..code.directives.partition_point(|it| it.range.start < span.start)].last();
    let floor = floor.max(directive.map_or(0, |it| it.range.end)).min(span.start);
    let line_start =
        |at: usize| floor + code.bare[floor..at].iter().rposition(|&it| it == b'\n').map_or(0, |end| end + 1);
    let blanks = |at: usize| code.bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let mut start = line_start(span.start);
    let Some(mut end) = line_end(code, span.end).filter(|_| code.bytes[start - 1] == b'\n') else {
        let line = line_end(code, span.end).map(|end| code.bytes[..end].trim_ascii_end().len());
        return (start + blanks(start)..line.unwrap_or(span.end + blanks(span.end)), false);
    };
    while start > floor
        && let above = line_start(start - 1)
        && code.bytes[above - 1] == b'\n'
        && !code.bytes[above..start].trim_ascii().is_empty()
    {
        start = above;
    }
    // A comment behind the declaration may go on in the next lines, further in than the code.
    let (indent, has_comment) =
        (blanks(line_start(span.start)), !code.bytes[span.end..end].trim_ascii().is_empty());
    while let [b'/', _, rest @ ..] = &code.bytes[end + blanks(end)..]
        && (matches!(rest, [b'/' | b'!' | b'*', b'<', ..]) || has_comment && blanks(end) > indent)
        && let Some(next) = line_end(code, end)
    {
        end = next;
    }
    (start..end, true)
}

/// Whether the first line is a macro such as `Q_OBJECT`, which may be a declaration of its own.
fn starts_with_lone_macro(code: &Code, tokens: &[Token], name: usize) -> bool {
    let first_line = code.line_at(tokens[0].at).0;
    let (first, rest) = tokens.split_at(tokens.partition_point(|it| code.line_at(it.at).0 == first_line));
    let is_call = first.len() == 1 || first[1].text == b"(" && first[first.len() - 1].text == b")";
    is_macro_name(first[0].text)
        && is_call
        && rest.first().is_some_and(|it| it.at < name && is_word(it.text[0]))
}
