//! A checkpoint's paths, which may have `->`, spaces and comments between their steps.

use std::borrow::Cow;

use crate::formats::scanner::Scanner;
use crate::formats::statement::Fault;

/// Reads a path, and gives it as the writer would spell it.
pub(super) fn path<'t>(scanner: &mut Scanner<'t>, what: &'static str) -> Result<Cow<'t, str>, Fault> {
    let start = scanner.at;
    if let Ok(plain) = scanner.path(what)
        && !plain.ends_with('.')
        && !matches!(scanner.ahead(), [b'.' | b'[', ..] | [b'-', b'>', ..])
    {
        return Ok(plain.into());
    }
    scanner.at = start;
    let mut path = scanner.name(what)?.to_owned();
    loop {
        let mark = match scanner.ahead() {
            [b'[' | b'.', ..] => 1,
            [b'-', b'>', ..] => 2,
            _ => return Ok(path.into()),
        };
        scanner.peek();
        if scanner.take(mark)? == "[" {
            let fault = scanner.expected("an index and `]`");
            let index = scanner.count().ok().filter(|_| scanner.eat(b']')).ok_or(fault)?;
            path.extend(["[", itoa::Buffer::new().format(index), "]"]);
        } else {
            path.extend([".", scanner.name("a member")?]);
        }
    }
}
