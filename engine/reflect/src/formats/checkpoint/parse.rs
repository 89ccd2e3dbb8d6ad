//! Parsing a checkpoint: ours, ICG2's or Trick's.

use super::{RESIZE, SELECT};
use crate::formats::scanner::Scanner;
use crate::formats::statement::{Action, Declaration, Declared, Document, Fault, Form, Literal, Statement};
use crate::objects::strings;

pub(in crate::formats) fn parse(text: &[u8]) -> Result<Document<'_>, Fault> {
    let mut document = Document { is_checkpoint: true, ..Document::default() };
    let mut scanner = Scanner::new(text);
    while scanner.peek().is_some() {
        if !scanner.eat(b';') {
            statement(&mut scanner, &mut document)?;
        }
    }
    let has = |test: fn(&Action) -> bool| document.statements.iter().any(|statement| test(&statement.action));
    document.has_trick_containers = !has(|action| matches!(action, Action::Resize(_)))
        && (has(|action| matches!(action, Action::Clear(_)))
            || memchr::memmem::find(text, b"// STL: ").is_some());
    Ok(document)
}

fn statement<'t>(scanner: &mut Scanner<'t>, document: &mut Document<'t>) -> Result<(), Fault> {
    let at = scanner.at;
    if scanner.rest().starts_with(b"(unnamed ") {
        return declaration(scanner, document);
    }
    let mut path = scanner.path("a declaration or an assignment")?;
    let action = match path {
        RESIZE | SELECT => {
            let action = if path == RESIZE { Action::Resize } else { Action::Select };
            path = scanner.path("a path")?;
            scanner.expect(b'=', "`=`")?;
            action(scanner.count()?)
        }
        "CLEAR_ALL_VARS" | "clear_all_vars" => {
            skip_arguments(scanner)?;
            Action::Clear(document.declarations.len())
        }
        "echo_on" | "echo_off" | "debug" if !matches!(after_blanks(scanner), [b'=' | b'{', ..]) => {
            return skip_arguments(scanner);
        }
        _ if matches!(after_blanks(scanner), [b'=' | b'{', ..]) || path.contains(['.', '[']) => {
            assignment(scanner).map_err(|fault| Fault { path: Some(path.to_owned()), ..fault })?
        }
        // Trick ignores a call that it does not know.
        _ if matches!(after_blanks(scanner), [b'(', next, ..] if *next != b'*') => {
            return skip_arguments(scanner);
        }
        _ => {
            scanner.at = at;
            return declaration(scanner, document);
        }
    };
    document.statements.push(Statement { at, path: path.into(), action });
    end(scanner).map_err(|fault| Fault { path: Some(path.to_owned()), ..fault })
}

fn after_blanks<'t>(scanner: &Scanner<'t>) -> &'t [u8] {
    scanner.rest().trim_ascii_start()
}

/// ICG2 lets the end of the line stand for the `;`.
fn end(scanner: &mut Scanner) -> Result<(), Fault> {
    let (rest, before) = (scanner.rest(), scanner.at);
    let next = scanner.peek();
    let is_new_line = rest[..scanner.at - before].contains(&b'\n');
    if matches!(next, None | Some(b';')) || is_new_line { Ok(()) } else { Err(scanner.expected("`;`")) }
}

fn skip_arguments(scanner: &mut Scanner) -> Result<(), Fault> {
    if after_blanks(scanner).starts_with(b"(") && scanner.eat(b'(') {
        scanner.items((Some(b','), b')', "`,` or `)`"), literal)?;
    }
    Ok(())
}

fn declaration<'t>(scanner: &mut Scanner<'t>, document: &mut Document<'t>) -> Result<(), Fault> {
    let (at, rest) = (scanner.at, scanner.rest());
    let ends = |&index: &usize| match rest[index] {
        b'\n' => !rest[..index].trim_ascii_end().ends_with(b","),
        byte => b";=/".contains(&byte),
    };
    let text = scanner.take((0..rest.len()).find(ends).unwrap_or(rest.len()))?;
    document.declarations.push(Declaration { at, subject: Declared::Text(text.trim_end()) });
    // Trick reads an initializer and ignores it.
    if scanner.rest().starts_with(b"=") && scanner.eat(b'=') {
        literal(scanner)?;
    }
    end(scanner)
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
    let (first, at) = (scanner.peek(), scanner.at);
    let form = match first {
        Some(b'"') => Form::Text(string(scanner)?),
        Some(b'\'') => Form::Character(character(scanner)?),
        _ if scanner.eat(b'{') => Form::List(scanner.items((Some(b','), b'}', "`,` or `}`"), literal)?),
        _ if scanner.eat(b'&') => {
            let path = scanner.path("a path")?;
            Form::Pointer(path.into(), offset(scanner)?.unwrap_or(0))
        }
        Some(first) if first.is_ascii_alphabetic() || first == b'_' => word(scanner)?,
        _ => number(scanner.scalar()?),
    };
    Ok(Literal { at, form })
}

fn word<'t>(scanner: &mut Scanner<'t>) -> Result<Form<'t>, Fault> {
    let word = scanner.path("a value")?;
    let is_call = after_blanks(scanner).starts_with(b"(");
    match word {
        "bytes" if is_call => scanner.bytes(),
        "alloc" if is_call && scanner.eat(b'(') => {
            let count = scanner.count()?;
            scanner.expect(b')', "`)`")?;
            Ok(Form::Allocate(count))
        }
        _ => {
            Ok(offset(scanner)?.map_or(Form::Scalar(word.into()), |bytes| Form::Pointer(word.into(), bytes)))
        }
    }
}

/// The `+ 8` that Trick may put after an address.
fn offset(scanner: &mut Scanner) -> Result<Option<u64>, Fault> {
    (after_blanks(scanner).starts_with(b"+") && scanner.eat(b'+')).then(|| scanner.count()).transpose()
}

/// As in Trick, an integer that starts with 0 is octal.
fn number(text: &str) -> Form<'_> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    match u128::from_str_radix(digits, 8) {
        Ok(value) if digits.len() > 1 && digits.starts_with('0') => {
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

/// Any one character between the quotes stands for itself, so `'''` and `'\'` are valid.
fn character(scanner: &mut Scanner) -> Result<u8, Fault> {
    let rest = scanner.rest();
    let closing = |&end: &usize| rest.get(end) == Some(&b'\'') && rest.get(end + 1) != Some(&b'\'');
    let found = (2..=5).find(closing).and_then(|end| Some((end, strings::character(&rest[1..end])?)));
    let (end, code) = found.ok_or_else(|| scanner.expected("one character in quotes"))?;
    scanner.at += end + 1;
    Ok(code)
}
