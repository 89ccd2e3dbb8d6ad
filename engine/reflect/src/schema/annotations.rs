//! Units, descriptions and rules, read from a member's comment.

use cxxray_model::Comment;

use super::units::Units;
use super::{Allocator, named};

/// Units that are also English, and so start prose more often than they start a Trick comment.
const PROSE_WORDS: [&str; 17] = [
    "1", "A", "in", "min", "bar", "count", "foot", "second", "minute", "hour", "day", "year", "percent", "%",
    "am", "as", "one",
];
/// After a word that could be units, these show that it is the subject of a sentence: "r is the radius", "C string".
const SENTENCE_WORDS: [&str; 10] = ["is", "are", "has", "holds", "of", "must", "string", "style", "API", "="];

/// Where the text of an annotation stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// In a comment before the member, which cannot use Trick's positional form.
    Leading,
    Trailing,
    /// In a side file, where nobody writes prose that looks like an io rule.
    SideFile,
}

/// What comments and the side file say about a member.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    /// Its units as written. `--` means none, and never to convert.
    pub units: Option<String>,
    /// Whether those come from a side file, and are not what the header says.
    pub has_other_units: bool,
    /// What it is, on one line.
    pub description: String,
    /// Who may read and write it.
    pub io: Io,
    /// `[Hidden]`: editors do not show it.
    pub is_hidden: bool,
    /// `[ReadOnly]`: editors do not change it.
    pub is_read_only: bool,
    /// `[Defined]`: the program defines this static member, although the dump does not.
    pub is_defined: bool,
    /// `[Length(...)]`: an expression over sibling members that counts a pointer's elements.
    pub length: Option<String>,
    /// `[Tag(...)]`: the sibling member that picks a union's alternative.
    pub tag: Option<String>,
    /// `[Allocator(...)]`: `new`, `new[]` or `malloc`, for the memory that a pointer leads to.
    pub allocator: Option<String>,
    /// `[FormerName(...)]`: the names that older files may give it.
    pub former_names: Vec<String>,
}

/// Trick's four permissions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Io {
    /// Tools may read the value.
    pub output: bool,
    /// Tools may set the value.
    pub input: bool,
    /// A checkpoint holds the value.
    pub save: bool,
    /// A checkpoint may set the value.
    pub restore: bool,
}

impl Default for Io {
    fn default() -> Self {
        Self::both(true, true)
    }
}

impl Io {
    /// Whether it is both saved and restored.
    pub(crate) fn round_trips(self) -> bool {
        self.save && self.restore
    }

    /// The permissions as Trick numbers them: output 1, input 2, save 4 and restore 8.
    pub fn bits(self) -> u8 {
        u8::from(self.output)
            | u8::from(self.input) << 1
            | u8::from(self.save) << 2
            | u8::from(self.restore) << 3
    }

    /// Whether nothing is permitted, so that the member is not reflected.
    pub fn is_none(self) -> bool {
        self.bits() == 0
    }

    fn both(output: bool, input: bool) -> Self {
        Self { output, input, save: output, restore: input }
    }

    fn spec(output: bool, input: bool) -> &'static str {
        match (output, input) {
            (true, true) => "*io",
            (true, false) => "*o",
            (false, true) => "*i",
            (false, false) => "**",
        }
    }

    fn parse(spec: &str) -> Self {
        match spec.strip_prefix('*').unwrap_or(spec) {
            "io" | "oi" | "--" => Self::both(true, true),
            "o" => Self::both(true, false),
            "i" => Self::both(false, true),
            _ => Self::both(false, false),
        }
    }
}

impl Annotations {
    /// What a comment says. Only a trailing one can use Trick's positional form.
    pub fn of(comment: Option<&Comment>) -> Self {
        let mut annotations = Self::default();
        if let Some(comment) = comment {
            annotations.read(
                &comment.text,
                if comment.is_trailing { Position::Trailing } else { Position::Leading },
            );
        }
        annotations
    }

    /// The allocator that it names, if that is a known one.
    pub(super) fn allocator(&self) -> Option<Allocator> {
        named(&Allocator::ANNOTATIONS, self.allocator.as_deref()?)
    }

    /// The text that, read after `old`, gives these annotations.
    pub fn changes_from(&self, old: &Self) -> String {
        let mut words = Vec::new();
        if self.units != old.units {
            words.push(format!("trick_units({})", self.units.as_deref().unwrap_or_default()));
        }
        let (io, mut implied) = (self.io, old.io);
        if (io.output, io.input) != (old.io.output, old.io.input) {
            words.push(format!("trick_io({})", Io::spec(io.output, io.input)));
            implied = Io::both(io.output, io.input);
        }
        if io != implied {
            words.push(format!("trick_chkpnt_io({})", Io::spec(io.save, io.restore)));
        }
        let flags = [
            ("Hidden", self.is_hidden, old.is_hidden),
            ("ReadOnly", self.is_read_only, old.is_read_only),
            ("Defined", self.is_defined, old.is_defined),
        ];
        for (name, is_on, _) in flags.into_iter().filter(|(_, new, old)| new != old) {
            words.push(format!("[{name}{}]", if is_on { "" } else { "(false)" }));
        }
        let values = [
            ("Length", &self.length, &old.length),
            ("Tag", &self.tag, &old.tag),
            ("Allocator", &self.allocator, &old.allocator),
        ];
        for (name, value, _) in values.into_iter().filter(|(_, new, old)| new != old) {
            words.push(format!("[{name}({})]", value.as_deref().unwrap_or_default()));
        }
        let added = self.former_names.iter().filter(|name| !old.former_names.contains(name));
        words.extend(added.map(|name| format!("[FormerName({name})]")));
        if self.description != old.description {
            let escaped = self.description.replace('\\', "\\\\").replace('"', "\\\"");
            words.push(format!("[Description(\"{escaped}\")]"));
        }
        words.join(" ")
    }

    /// Takes over whatever `text` states, and keeps the rest.
    pub(super) fn read(&mut self, text: &str, position: Position) {
        let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let description = take_tag(&mut text, "Description");
        self.read_tags(&mut text);
        take_generator_tags(&mut text);
        let units = take_keyword(&mut text, &["trick_units"]);
        let io = take_keyword(&mut text, &["trick_io", "io"]);
        let checkpoint_io = take_keyword(&mut text, &["trick_chkpnt_io", "cio"]);
        let mut prose = text.trim();
        let is_deliberate = position == Position::SideFile || units.is_some();
        if position != Position::Leading && (is_deliberate || !only_looks_like_io_rule(prose)) {
            prose = self.read_positional(prose, io.is_some() || checkpoint_io.is_some(), units.is_none());
        }
        if let Some(units) = units {
            self.units = Some(units).filter(|units| !units.is_empty());
        }
        if let Some(spec) = io {
            self.io = Io::parse(&spec);
        }
        if let Some(Io { save, restore, .. }) = checkpoint_io.as_deref().map(Io::parse) {
            self.io = Io { save, restore, ..self.io };
        }
        match description {
            Some(quoted) => self.description = unquote(&quoted),
            None if prose.is_empty() => {}
            None => self.description = prose.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }

    fn read_tags(&mut self, text: &mut String) {
        for name in take_former_names(text) {
            if !self.former_names.contains(&name) {
                self.former_names.push(name);
            }
        }
        let flags = [
            ("Hidden", &mut self.is_hidden),
            ("ReadOnly", &mut self.is_read_only),
            ("Defined", &mut self.is_defined),
        ];
        for (name, flag) in flags {
            if let Some(argument) = take_tag(text, name) {
                *flag = argument != "false";
            }
        }
        for (name, value) in
            [("Length", &mut self.length), ("Tag", &mut self.tag), ("Allocator", &mut self.allocator)]
        {
            if let Some(argument) = take_tag(text, name) {
                *value = Some(argument).filter(|argument| !argument.is_empty());
            }
        }
    }

    /// Reads an io spec and then units from the start of `text`, and returns the rest.
    fn read_positional<'a>(&mut self, text: &'a str, has_io_keyword: bool, wants_units: bool) -> &'a str {
        let (spec, text) = split_io_rule(text);
        self.io = spec.map_or(self.io, Io::parse);
        let (units, rest) = bracketed(text).filter(|_| text.starts_with('(')).unwrap_or_else(|| {
            let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
            // Even after an io rule, "as measured" does not speak of attoseconds.
            let could_be_prose = (spec.is_none() && !has_io_keyword) || matches!(word, "as" | "am");
            let is_prose = could_be_prose && starts_sentence(word, rest);
            (if is_prose { "" } else { word }, rest)
        });
        if wants_units && Units::parse(units).is_some() {
            self.units = Some(units.trim().to_owned());
            return rest.trim_start();
        }
        text
    }
}

/// The io rule that a text starts with, and the rest.
fn split_io_rule(text: &str) -> (Option<&str>, &str) {
    match text.split_at(text.find([' ', '(']).unwrap_or(text.len())) {
        (spec @ ("**" | "*i" | "*o" | "*io" | "*oi"), rest) => (Some(spec), rest.trim_start()),
        _ => (None, text),
    }
}

/// In Trick's form, units follow a rule such as `*i`. In "*i is the index" and "** NOTE **", the stars mean something else.
fn only_looks_like_io_rule(text: &str) -> bool {
    match split_io_rule(text) {
        (None, _) | (_, "") => false,
        (Some("**"), rest) => rest.ends_with("**") || starts_sentence("", rest),
        (_, rest) if rest.starts_with('(') => {
            bracketed(rest).is_none_or(|(units, _)| Units::parse(units).is_none())
        }
        (_, rest) => {
            let (word, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            Units::parse(word).is_none() || (word != "1" && starts_sentence(word, rest))
        }
    }
}

fn starts_sentence(word: &str, rest: &str) -> bool {
    !rest.is_empty()
        && (PROSE_WORDS.contains(&word)
            || rest.split(' ').next().is_some_and(|next| SENTENCE_WORDS.contains(&next)))
}

/// Splits text that starts with `(` or `{` into what the bracket holds and what follows it.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (open, close) = [('(', ')'), ('{', '}')].into_iter().find(|pair| text.starts_with(pair.0))?;
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    for (index, character) in text.char_indices() {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            _ if character == open => depth += 1,
            _ if character == close && depth == 1 => return Some((&text[1..index], &text[index + 1..])),
            _ if character == close => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Cuts `name(argument)` or `@name{argument}` out of the text, and returns the argument.
fn take_keyword(text: &mut String, names: &[&str]) -> Option<String> {
    let mut matches = names.iter().flat_map(|name| text.match_indices(name));
    let (range, argument) = matches.find_map(|(start, name)| {
        let before = &text[..start];
        let is_in_word = before.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '_' | '*'));
        // A short name is a keyword only with its bracket attached: "disk io (blocking)" is prose.
        let after = &text[start + name.len()..];
        let after = if name.starts_with("trick_") { after.trim_start() } else { after };
        let (argument, rest) = bracketed(after).filter(|_| !is_in_word)?;
        Some((
            before.trim_end_matches(['@', '\\']).len()..text.len() - rest.len(),
            argument.trim().to_owned(),
        ))
    })?;
    drop(matches);
    text.replace_range(range, "");
    Some(argument)
}

/// Cuts each `[Generate(a, b)]` out of the text, and returns the names in them.
pub fn take_generator_tags(text: &mut String) -> Vec<String> {
    let tags: Vec<String> = std::iter::from_fn(|| take_tag(text, "Generate")).collect();
    tags.iter().flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect()
}

/// Cuts each `[FormerName(a, b)]` out of the text, and returns the names in them.
pub fn take_former_names(text: &mut String) -> Vec<String> {
    let tags: Vec<String> = std::iter::from_fn(|| take_tag(text, "FormerName")).collect();
    let mut depth = 0_i32;
    let mut separates = |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == ';' || (character == ',' && depth == 0)
    };
    let names: Vec<&str> =
        tags.iter().flat_map(|tag| tag.split(&mut separates).collect::<Vec<_>>()).collect();
    names
        .into_iter()
        .map(|name| name.trim().trim_matches('"').to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

/// Cuts `[Name]` or `[Name(argument)]` out of the text, and returns the argument.
fn take_tag(text: &mut String, name: &str) -> Option<String> {
    let opening = format!("[{name}");
    let (range, argument) = text.match_indices(&opening).find_map(|(start, _)| {
        let after = text[start + opening.len()..].trim_start();
        let (argument, rest) = quoted(after).or_else(|| bracketed(after)).unwrap_or(("", after));
        let rest = rest.trim_start().strip_prefix(']')?;
        Some((start..text.len() - rest.len(), argument.trim().to_owned()))
    })?;
    text.replace_range(range, "");
    Some(argument)
}

/// Like [`bracketed`], for `("...")]`. Clang drops the backslash of a `\"` in a comment, so quotes may not pair up.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let is_escaped = |end: usize| (end - text[..end].trim_end_matches('\\').len()) % 2 == 1;
    let mut ends = text.match_indices("\")]").map(|(end, _)| end);
    let end = ends.find(|&end| text.starts_with("(\"") && end > 1 && !is_escaped(end))?;
    Some((&text[1..=end], &text[end + 2..]))
}

fn unquote(text: &str) -> String {
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
    inner.split("\\\\").map(|piece| piece.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
