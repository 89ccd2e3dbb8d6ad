//! Splits a command line into words, and spells out the files of arguments that it names.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Files of arguments that name each other go no deeper.
const MAX_DEPTH: usize = 16;

/// The text of a file that a build tool wrote, which on Windows may be UTF-16.
pub(super) fn output_of_build(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

/// Whether a command was written for Windows, where a backslash escapes nothing but a quote.
pub(super) fn is_for_windows(command: &str) -> bool {
    let is_telling =
        |word: &str| word.get(1..3) == Some(":\\") || word.ends_with(".exe") && !word.starts_with('-');
    let command = command.to_lowercase();
    cfg!(windows)
        || command.starts_with("cl ")
        || command.split(' ').any(|word| is_telling(word.trim_matches('"')))
}

pub(super) fn split(command: &str, is_for_windows: bool) -> Option<Vec<String>> {
    if !is_for_windows {
        return shlex::split(command);
    }
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut is_quoted, mut backslashes) = (false, 0);
    for character in command.chars().chain([' ']) {
        if character == '\\' {
            backslashes += 1;
            continue;
        }
        let before = std::mem::take(&mut backslashes);
        if before > 0 || character == '"' {
            let kept = if character == '"' { before / 2 } else { before };
            word.get_or_insert_default().push_str(&"\\".repeat(kept));
        }
        match character {
            '"' if before % 2 == 0 => is_quoted = !is_quoted,
            _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    (!is_quoted).then_some(words)
}

/// Replaces each `@FILE` and each of clang's `--config=FILE` by the words in it.
pub(super) fn spell_out(given: Vec<String>, folder: &Path, is_for_windows: bool) -> Result<Vec<String>> {
    let mut pending: Vec<(String, usize)> = given.into_iter().rev().map(|word| (word, 0)).collect();
    let mut words = Vec::new();
    while let Some((mut word, depth)) = pending.pop() {
        if word == "--config" {
            word = format!("--config={}", pending.pop().unwrap_or_default().0);
        }
        let config = word.strip_prefix("--config=").filter(|name| folder.join(name).is_file());
        match config.or(word.strip_prefix('@')).map(|name| folder.join(name)) {
            // CMake lists a module map that only a build makes.
            Some(path) if path.extension().is_some_and(|extension| extension == "modmap") => {}
            Some(path) if depth == MAX_DEPTH => {
                bail!("the arguments in {} include themselves", path.display())
            }
            Some(path) => {
                let text = path.is_file().then(|| output_of_build(&path).ok()).flatten();
                let more = text.and_then(|text| split(&text, is_for_windows));
                let more =
                    more.with_context(|| format!("cannot read the arguments in {}", path.display()))?;
                let here = path.parent().unwrap_or(folder).to_string_lossy();
                pending
                    .extend(more.into_iter().rev().map(|word| (word.replace("<CFGDIR>", &here), depth + 1)));
            }
            None => words.push(word),
        }
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_its_backslashes() {
        let command = r#""C:\Program Files\LLVM\clang-cl.exe" /I"a b\\" -DX=\"it's\" "" ..\a.cpp"#;
        assert!(is_for_windows(command) && !is_for_windows(r#"/usr/bin/cc -DX=\"a.exe\" a.c"#));
        let words = [r"C:\Program Files\LLVM\clang-cl.exe", r"/Ia b\", r#"-DX="it's""#, "", r"..\a.cpp"];
        assert_eq!(split(command, true).unwrap(), words);
    }
}
