//! Reading declarations such as `std::vector<Car *> fleets[2]`.

use cxxray_model::{Builtin, Order};

use super::{Dictionary, Problem};
use crate::facts::{MAX_DECLARATOR_PARTS, MAX_TEMPLATE_LISTS};
use crate::schema::{Associative, Container, Kind, Ownership, Pointer, Sequence, TypeRef, name_key, named};

const IGNORED_WORDS: [&str; 6] = ["const", "volatile", "struct", "class", "union", "enum"];

/// A type, and whether it is `const` in the way that a pointer to it remembers.
type Qualified = (TypeRef, bool);

impl Dictionary {
    /// The variables that a declaration declares.
    pub fn parse_declaration<'t>(&mut self, text: &'t str) -> Result<Vec<(TypeRef, &'t str)>, Problem> {
        let (specifier, declarators) = split_declaration(text);
        if specifier.trim().is_empty() {
            return Err(Problem::BadDeclaration(text.to_owned()));
        }
        let base = self.specifier(specifier)?;
        self.declarators(base, declarators, text)
    }

    /// The same with `char` in place of a type that is unknown.
    pub(crate) fn declared_names<'t>(&mut self, text: &'t str) -> Result<Vec<(TypeRef, &'t str)>, Problem> {
        let base = (self.schema.intern(Kind::Integer(Builtin::Char)), false);
        self.declarators(base, split_declaration(text).1, text)
    }

    fn declarators<'t>(
        &mut self,
        base: Qualified,
        list: &'t str,
        whole: &str,
    ) -> Result<Vec<(TypeRef, &'t str)>, Problem> {
        list.split(',').try_for_each(check_parts)?;
        let declare = |declarator| self.declarator(base, declarator).map(|((ty, _), name)| (ty, name));
        list.split(',')
            .map(declare)
            .collect::<Option<_>>()
            .ok_or_else(|| Problem::BadDeclaration(whole.to_owned()))
    }

    pub(crate) fn parse_type(&mut self, text: &str) -> Result<TypeRef, Problem> {
        Ok(self.qualified_type(text)?.0)
    }

    fn qualified_type(&mut self, text: &str) -> Result<Qualified, Problem> {
        let (specifier, declarator) = split_specifier(text);
        check_parts(declarator)?;
        let base = self.specifier(specifier)?;
        match self.declarator(base, declarator) {
            Some((ty, "")) => Ok(ty),
            _ => Err(Problem::UnknownType(text.trim().to_owned())),
        }
    }

    fn declarator<'t>(&mut self, (ty, is_const): Qualified, text: &'t str) -> Option<(Qualified, &'t str)> {
        let text = text.trim();
        let (kind, rest) = if let Some(rest) = text.strip_prefix('*') {
            (
                Kind::Pointer(Pointer { ownership: Ownership::Raw, target: ty, is_const }),
                without_qualifiers(rest),
            )
        } else if let Some((rest, length)) = text.strip_suffix(']').and_then(|text| text.rsplit_once('[')) {
            (Kind::Array(ty, length.trim().parse().ok()?), rest)
        } else if let Some(inner) = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) {
            return self.declarator((ty, is_const), inner);
        } else {
            return text.chars().all(is_name_character).then_some(((ty, is_const), text));
        };
        let derived = self.schema.intern(kind);
        self.declarator((derived, false), rest)
    }

    fn specifier(&mut self, text: &str) -> Result<Qualified, Problem> {
        let mut words: Vec<&str> = split_outside_brackets(text, char::is_whitespace);
        let is_const = words.contains(&"const");
        words.retain(|word| !IGNORED_WORDS.contains(word));
        let name = words.join(" ");
        let key = name_key(&name);
        let ty = if let Some(&ty) = self.names.get(&key) {
            ty
        } else if key.matches('<').count() > MAX_TEMPLATE_LISTS
            || key.matches(['*', '[']).count() > MAX_TEMPLATE_LISTS
        {
            return Err(Problem::UnknownType(name));
        } else if let Some(kind) = builtin(&words) {
            self.schema.intern(kind)
        } else if let Some(kind) = self.standard(&key)? {
            self.schema.intern(kind)
        } else {
            let decl = self.model.find(&name).into_iter().next().ok_or(Problem::UnknownType(name))?;
            let ty = self.include(self.model.header(decl).ty)?;
            *self.names.entry(key).or_insert(ty)
        };
        Ok((ty, is_const && !matches!(self.schema[ty], Kind::Pointer(_) | Kind::Array(..))))
    }

    fn standard(&mut self, key: &str) -> Result<Option<Kind>, Problem> {
        let Some(name) = key.strip_prefix("std::") else { return Ok(None) };
        if let Some(container) = key.strip_suffix("::iterator").or(key.strip_suffix("::const_iterator")) {
            return Ok(Some(Kind::Iterator(self.parse_type(container)?)));
        }
        let Some((name, arguments)) = name.strip_suffix('>').and_then(|name| name.split_once('<')) else {
            return Ok((name == "monostate")
                .then_some(Kind::Monostate)
                .or_else(|| self.schema.string_named(name)));
        };
        let mut arguments = split_outside_brackets(arguments, |character| character == ',');
        let is_custom = arguments.pop_if(|last| *last == "...").is_some();
        while arguments.len() > 1 && arguments.last().is_some_and(|last| is_default(name, &arguments, last)) {
            arguments.pop();
        }
        if let (Some(ownership), &[target]) = (named(&Ownership::TEMPLATES, name), &arguments[..]) {
            let element = target.strip_suffix("[]").filter(|_| ownership == Ownership::Unique);
            let (target, is_const) = self.qualified_type(element.unwrap_or(target))?;
            let ownership = element.map_or(ownership, |_| Ownership::UniqueArray);
            return Ok(Some(Kind::Pointer(Pointer { ownership, target, is_const })));
        }
        if let ("array", &[element, length]) = (name, &arguments[..]) {
            let element = self.parse_type(element)?;
            return Ok(length.parse().ok().map(|length| Kind::StdArray(element, length)));
        }
        let types =
            arguments.into_iter().map(|argument| self.parse_type(argument)).collect::<Result<Vec<_>, _>>()?;
        Ok(match (name, &types[..]) {
            ("tuple", _) => Some(Kind::Tuple(types)),
            ("variant", [_, ..]) => Some(Kind::Variant(types)),
            ("pair", &[first, second]) => Some(Kind::Pair([first, second])),
            ("optional", &[value]) => Some(Kind::Optional(value)),
            ("basic_string", &[character]) if !is_custom => match self.schema[character] {
                Kind::Integer(builtin) => self.schema.string_of(builtin),
                _ => None,
            },
            ("atomic", &[value]) => Some(Kind::Atomic(value)),
            (_, &[element]) => named(&Sequence::TEMPLATES, name)
                .map(|template| Kind::Sequence(Container { template, is_custom }, element))
                .or(Associative::parse(name, "set")
                    .map(|template| Kind::Set(Container { template, is_custom }, element))),
            (_, &[key, value]) => Associative::parse(name, "map").map(|template| {
                Kind::Map(Container { template, is_custom }, self.schema.intern(Kind::Pair([key, value])))
            }),
            _ => None,
        })
    }
}

/// Whether the last argument of a standard template is what it would be if it were left out.
fn is_default(template: &str, arguments: &[&str], last: &str) -> bool {
    let inner = match template {
        "stack" | "queue" => "deque",
        "priority_queue" => "vector",
        "pair" | "tuple" | "variant" => return false,
        _ if template.ends_with("map") && arguments.len() == 2 => return false,
        _ => "less",
    };
    let defaults = [inner, "less", "hash", "equal_to", "char_traits", "default_delete"];
    last.starts_with("std::allocator<")
        || defaults.iter().any(|it| last == format!("std::{it}<{}>", arguments[0]))
}

fn check_parts(declarator: &str) -> Result<(), Problem> {
    let parts = declarator.matches(['*', '[']).count().max(declarator.matches('(').count());
    if parts > MAX_DECLARATOR_PARTS { Err(Problem::TooManyParts) } else { Ok(()) }
}

fn without_qualifiers(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match text.split_at(text.find(|next| !is_word_character(next)).unwrap_or(text.len())) {
            ("const" | "volatile", rest) => text = rest,
            _ => return text,
        }
    }
}

/// Whether the start of a declaration has yet to come to the name that it declares.
pub(crate) fn lacks_name(text: &str) -> bool {
    let last = outside_brackets(text).filter(|&(_, character)| character == ',').last();
    let words =
        split_outside_brackets(&text[last.map_or(0, |comma| comma.0)..], |next| !is_name_character(next));
    let is_builtin = |word: &&&str| builtin(&[**word]).is_some();
    let has_type = last.is_some() || words.iter().any(|word| is_builtin(&word));
    let names = words.iter().filter(|word| !is_builtin(word) && !IGNORED_WORDS.contains(word));
    names.count() < 2 - usize::from(has_type)
}

fn is_name_character(character: char) -> bool {
    is_word_character(character) || character == ':'
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$') || !character.is_ascii()
}

/// The characters of `text` that lie outside template arguments and the names of unnamed types.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut closers = Vec::new();
    text.char_indices().filter(move |&(index, character)| {
        let was_outside = closers.is_empty();
        match character {
            '<' => closers.push('>'),
            '(' if !was_outside || text[index..].starts_with("(unnamed ") => closers.push(')'),
            _ => _ = closers.pop_if(|closer| *closer == character),
        }
        was_outside && closers.is_empty()
    })
}

/// The part of a declaration before its stars and names, and the rest.
pub(crate) fn split_declaration(text: &str) -> (&str, &str) {
    match split_specifier(text) {
        (specifier, declarators) if declarators.starts_with(['*', '&', '(']) => (specifier, declarators),
        (specifier, _) => text.split_at(specifier.trim_end().trim_end_matches(is_name_character).len()),
    }
}

fn split_specifier(text: &str) -> (&str, &str) {
    let start = outside_brackets(text).find(|(_, character)| "*&([,".contains(*character));
    text.split_at(start.map_or(text.len(), |(index, _)| index))
}

fn split_outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut start = 0;
    let separators = outside_brackets(text).filter(|&(_, character)| is_separator(character));
    let ends =
        separators.map(|(index, character)| (index, index + character.len_utf8())).chain([(text.len(), 0)]);
    let pieces = ends.map(|(end, next)| &text[std::mem::replace(&mut start, next)..end]);
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// A built-in type, with its words in any order.
fn builtin(words: &[&str]) -> Option<Kind> {
    let has = |word: &str| words.contains(&word);
    let mut rest: Vec<&str> =
        words.iter().copied().filter(|it| !["signed", "unsigned", "int"].contains(it)).collect();
    rest.order_by_key(|word| *word != "long");
    let base = match &rest[..] {
        [] if !words.is_empty() => "int".to_owned(),
        ["void"] => return Some(Kind::Void),
        ["wchar"] => "wchar_t".to_owned(),
        _ => rest.join(" "),
    };
    let sign = if has("unsigned") {
        "unsigned "
    } else if has("signed") && base == "char" {
        "signed "
    } else {
        ""
    };
    Kind::of_builtin(Builtin::from_spelling(&format!("{sign}{base}"))?).ok()
}
