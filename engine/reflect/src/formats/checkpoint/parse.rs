//! Parsing a checkpoint: ours, ICG2's or Trick's.

use super::marks;
use super::path::path;
use crate::facts::{CLEAR_CALL, CLEAR_KEYWORD, RESIZE_KEYWORD, SELECT_KEYWORD};
use crate::formats::Source;
use crate::formats::scanner::Scanner;
use crate::formats::statement::{Action, Declaration, Declared, Document, Fault, Form, Literal, Statement};
use crate::objects::{Clearing, Problem, lacks_name, name_length, strings};

pub(in crate::formats) fn parse(text: &[u8], source: Source) -> Result<Document<'_>, Fault> {
    let mut may_be_empty = source == Source::Stored || marks::check(text)?;
    let mut document =
        Document { is_checkpoint: true, catalogs: marks::catalogs(text)?, ..Document::default() };
    let mut scanner = Scanner::new(text);
    while scanner.peek().is_some() {
        if !scanner.eat(b';') {
            statement(&mut scanner, &mut document)?;
            may_be_empty = true;
        }
    }
    match document.unfinished.take() {
        Some(fault) if source == Source::File => return Err(fault),
        _ if !may_be_empty => return Err(Problem::NoStatement.into()),
        _ => {}
    }
    let has = |test: fn(&Action) -> bool| document.statements.iter().any(|statement| test(&statement.action));
    document.has_trick_containers = !has(|action| matches!(action, Action::Resize(_)))
        && (has(|action| matches!(action, Action::Clear(..)))
            || memchr::memmem::find(text, b"// STL: ").is_some());
    Ok(document)
}

fn statement<'t>(scanner: &mut Scanner<'t>, document: &mut Document<'t>) -> Result<(), Fault> {
    let at = scanner.at;
    if scanner.rest().starts_with(b"(unnamed ") {
        return declarations(scanner, document);
    }
    let mut target = path(scanner, "a declaration or an assignment")?;
    let has_steps = name_length(target.as_bytes()) < target.len();
    let is_assignment = has_steps || matches!(scanner.ahead(), [b'=' | b'{', ..]);
    let is_call =
        matches!(scanner.ahead(), [b'(', rest @ ..] if !Scanner::new(rest).ahead().starts_with(b"*"));
    let action = match &*target {
        RESIZE_KEYWORD | SELECT_KEYWORD => {
            let action = if target == RESIZE_KEYWORD { Action::Resize } else { Action::Select };
            target = path(scanner, "a path")?;
            scanner.expect(b'=', "`=`")?;
            action(scanner.count()?)
        }
        _ if is_assignment => {
            assignment(scanner).map_err(|fault| Fault { path: Some(target.to_string()), ..fault })?
        }
        CLEAR_KEYWORD | CLEAR_CALL => {
            skip_arguments(scanner)?;
            let clearing = if target == CLEAR_CALL { Clearing::AsTrick } else { Clearing::Whole };
            Action::Clear(document.declarations.len(), clearing)
        }
        // Trick ignores a call that it does not know.
        name if is_call || matches!(name, "echo_on" | "echo_off" | "debug") => {
            return skip_arguments(scanner);
        }
        _ => {
            scanner.at = at;
            return declarations(scanner, document);
        }
    };
    end(scanner, document).map_err(|fault| Fault { path: Some(target.to_string()), ..fault })?;
    document.statements.push(Statement { at, path: target, action });
    Ok(())
}

/// ICG2 lets the end of the line stand for the `;`.
fn end(scanner: &mut Scanner, document: &mut Document) -> Result<(), Fault> {
    let ends_line = scanner.ends_line();
    if scanner.ahead().is_empty() && !scanner.rest().contains(&b'\n') {
        document.unfinished = Some(Problem::Unfinished.into());
    }
    if scanner.peek() == Some(b';') || ends_line { Ok(()) } else { Err(scanner.expected("`;`")) }
}

/// They are values, or else anything up to a `)` on the same line.
fn skip_arguments(scanner: &mut Scanner) -> Result<(), Fault> {
    if !(scanner.ahead().starts_with(b"(") && scanner.eat(b'(')) {
        return Ok(());
    }
    let (start, rest) = (scanner.at, scanner.rest());
    scanner.items((Some(b','), b')', "`,` or `)`"), literal).map(|_| ()).or_else(|fault| {
        let end = memchr::memchr2(b')', b'\n', rest).filter(|&end| rest[end] == b')');
        scanner.at = start + end.ok_or(fault)? + 1;
        Ok(())
    })
}

fn declarations<'t>(scanner: &mut Scanner<'t>, document: &mut Document<'t>) -> Result<(), Fault> {
    let (at, mut text) = (scanner.at, String::new());
    loop {
        let rest = scanner.rest();
        let length = rest.iter().position(|byte| b";=/\n\x0b".contains(byte)).unwrap_or(rest.len());
        text.extend([scanner.take(length)?, " "]);
        let goes_on = match scanner.ahead().first() {
            None | Some(b';' | b'/') => false,
            // Trick reads an initializer and ignores it.
            Some(b'=') => {
                scanner.eat(b'=');
                literal(scanner)?;
                scanner.ahead().starts_with(b",")
            }
            Some(next) => b"[]),".contains(next) || !scanner.ends_line() || is_unfinished(&text),
        };
        if !goes_on {
            break;
        }
        scanner.peek();
    }
    document.declarations.push(Declaration { at, subject: Declared::Text(text.trim_end().to_owned()) });
    end(scanner, document)
}

fn is_unfinished(declaration: &str) -> bool {
    let text = declaration.trim_end();
    text.ends_with([',', '[']) || lacks_name(text)
}

fn assignment<'t>(scanner: &mut Scanner<'t>) -> Result<Action<'t>, Fault> {
    let mut units = None;
    if scanner.eat(b'{') {
        let length = memchr::memchr2(b'}', b'\n', scanner.rest()).unwrap_or(0);
        units = Some(scanner.take(length)?.trim());
        scanner.expect(b'}', "units and `}`")?;
    }
    scanner.expect(b'=', "`=`")?;
    Ok(Action::Assign { value: literal(scanner)?, units })
}

fn literal<'t>(scanner: &mut Scanner<'t>) -> Result<Literal<'t>, Fault> {
    let is_in_list = scanner.is_nested();
    let (first, at) = (scanner.peek(), scanner.at);
    let form = match first {
        Some(b'"') => Form::Text(string(scanner)?),
        Some(b'\'') => Form::Character(scanner.character()?),
        _ if scanner.eat(b'{') => Form::List(scanner.items((Some(b','), b'}', "`,` or `}`"), literal)?),
        _ if scanner.eat(b'&') => Form::Pointer(path(scanner, "a path")?, offset(scanner)?.unwrap_or(0)),
        Some(first) if first.is_ascii_alphabetic() || matches!(first, b'_' | b'$' | b':' | 0x80..) => {
            word(scanner)?
        }
        _ => number(scanner.scalar()?, is_in_list || scanner.rest().starts_with(b";")),
    };
    Ok(Literal { at, form })
}

fn word<'t>(scanner: &mut Scanner<'t>) -> Result<Form<'t>, Fault> {
    let word = path(scanner, "a value")?;
    let is_call = scanner.ahead().starts_with(b"(");
    match &*word {
        "bytes" if is_call => scanner.bytes(),
        "alloc" if is_call && scanner.eat(b'(') => {
            let count = scanner.count()?;
            scanner.expect(b')', "`)`")?;
            Ok(Form::Allocate(count))
        }
        _ => Ok(match offset(scanner)? {
            Some(bytes) => Form::Pointer(word, bytes),
            None => Form::Scalar(word),
        }),
    }
}

/// The `+ 8` that Trick may put after an address.
fn offset(scanner: &mut Scanner) -> Result<Option<u64>, Fault> {
    (scanner.ahead().starts_with(b"+") && scanner.eat(b'+')).then(|| scanner.count()).transpose()
}

/// 010 is ten to ICG2 and eight to Trick. Only ICG2 puts a space before its semicolons, and it writes no lists.
fn number(text: &str, is_from_trick: bool) -> Form<'_> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    match u128::from_str_radix(digits, 8) {
        Ok(value) if is_from_trick && digits.len() > 1 && digits.starts_with('0') => {
            Form::Scalar(format!("{sign}{value}").into())
        }
        _ => Form::Scalar(text.into()),
    }
}

/// Old writers left quotes or backslashes bare. Such a string runs to the last quote of its line.
fn string(scanner: &mut Scanner) -> Result<Vec<u8>, Fault> {
    let (start, rest) = (scanner.at, scanner.rest());
    let outcome = scanner.string();
    let mut after = scanner.rest().iter().skip_while(|byte| matches!(byte, b' ' | b'\t'));
    if outcome.is_ok() && after.next().is_none_or(|byte| b";,})/\r\n".contains(byte)) {
        return outcome;
    }
    let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
    match line.trim_ascii_end().strip_suffix(b";").map(<[u8]>::trim_ascii_end) {
        Some([b'"', body @ .., b'"']) => {
            scanner.at = start + body.len() + 2;
            Ok(strings::unescape(body))
        }
        _ => outcome,
    }
}
