//! Finds where a definition starts and ends in its header, since the model has only the place of its name.
//!
//! Nothing here runs a preprocessor. What the model knows of the members is used to check the result.

use cxxray_model::{Decl, Location, Model};

use cxxray_model::code::{Code, is_word};

const NOT_THERE: &str = "its definition is not written at this line. Either a macro or an explicit \
                         instantiation makes it, or the header has changed since the dump.";
const NO_END: &str = "its end cannot be told, because a macro or an #if hides a brace, or because the \
                      header has changed since the dump.";

/// The words that the declaration of a class or enum can start with. Any before them are macros.
const OPENERS: [&str; 14] = [
    "template",
    "typedef",
    "using",
    "export",
    "extern",
    "static",
    "inline",
    "const",
    "constexpr",
    "volatile",
    "enum",
    "struct",
    "class",
    "union",
];

pub(super) struct Definition<'a> {
    code: &'a Code,
    name: usize,
    pub(super) closing_brace: usize,
}

impl<'a> Definition<'a> {
    pub(super) fn find(
        code: &'a Code,
        model: &Model,
        decl: Decl,
        location: Location,
    ) -> Result<Self, &'static str> {
        let keyword = if let Decl::Record(id) = decl { model[id].kind.keyword() } else { "enum" };
        let expected = Some(model.header(decl).name.as_str()).filter(|name| !name.is_empty());
        let is_name = |&at: &usize| code.word_at(at) == expected.unwrap_or(keyword).as_bytes();
        let name = code.offsets_of(location).find(is_name).ok_or(NOT_THERE)?;
        let mut marks = outer_marks(code, name);
        let opening_brace = match marks.find(|&(_, mark)| matches!(mark, b'{' | b';')) {
            Some((offset, b'{')) => offset,
            _ => return Err(NOT_THERE),
        };
        let Some((closing_brace, b'}')) = marks.next() else { return Err(NO_END) };
        let is_inside = |member: Location| {
            member.file != location.file
                || code.offsets_of(member).any(|at| (opening_brace..closing_brace).contains(&at))
        };
        if let Decl::Record(id) = decl
            && !model.fields(id).iter().filter_map(|field| field.location).all(is_inside)
        {
            return Err(NO_END);
        }
        Ok(Self { code, name, closing_brace })
    }

    /// Where the whole declaration starts, with its `template` or `typedef`.
    pub(super) fn start(&self) -> usize {
        let bare = &self.code.bare;
        let after_previous =
            bare[..self.name].iter().rposition(|byte| b";{}".contains(byte)).map_or(0, |at| at + 1);
        let mut depth = 0;
        let is_opener = |&at: &usize| {
            depth += i32::from(bare[at] == b'(') - i32::from(bare[at] == b')');
            let starts_word = at == 0 || !is_word(bare[at - 1]);
            depth <= 0 && starts_word && OPENERS.iter().any(|it| it.as_bytes() == self.code.word_at(at))
        };
        (after_previous..self.name).find(is_opener).unwrap_or(self.name)
    }

    /// The offset after its semicolon.
    pub(super) fn end(&self) -> Result<usize, &'static str> {
        let semicolon = outer_marks(self.code, self.closing_brace + 1).find(|&(_, mark)| mark == b';');
        semicolon.map(|(offset, _)| offset + 1).ok_or(NO_END)
    }
}

/// The brackets and semicolons from `start` on that no other bracket encloses.
///
/// Of each `#if`, one branch counts: the one that `start` is in, or else the first that is not `#if 0`.
fn outer_marks(code: &Code, start: usize) -> impl Iterator<Item = (usize, u8)> {
    let mut directives = code.directives.iter().skip_while(move |it| it.range.start < start).peekable();
    let mut depth = 0_usize;
    // How many conditionals are open since skipping began, and whether an `#else` ends it.
    let mut skipping: Option<(usize, bool)> = None;
    code.bare.iter().copied().enumerate().skip(start).filter(move |&(at, byte)| {
        if let Some(directive) = directives.next_if(|it| it.range.start == at) {
            let name = directive.name.as_str();
            skipping = match skipping {
                None if name == "if" && directive.argument == "0" => Some((0, true)),
                None if name.starts_with("el") => Some((0, false)),
                Some((0, true)) if name.starts_with("el") => None,
                Some((open, until_else)) if name.starts_with("if") => Some((open + 1, until_else)),
                Some((open, until_else)) if name == "endif" => open.checked_sub(1).map(|it| (it, until_else)),
                unchanged => unchanged,
            };
        }
        match byte {
            _ if skipping.is_some() => false,
            b'{' | b'(' => {
                depth += 1;
                depth == 1
            }
            b'}' | b')' => {
                depth = depth.saturating_sub(1);
                depth == 0
            }
            _ => byte == b';' && depth == 0,
        }
    })
}
