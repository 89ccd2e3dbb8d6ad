//! Parses a type string: specifiers, then an abstract declarator.

use cxxray_model::{Builtin, FunctionType, Order, Qualifiers, RefKind};

use super::lexer::{Lexeme, Token, tokenize};
use super::{ArgumentForm, ArgumentSyntax, Head, Name, Segment, Syntax};

/// Bounds the recursion here and in all that walks the result.
const MAX_DEPTH: usize = 160;

/// Words that say nothing of a type's identity or size.
const IGNORED: [&str; 11] = [
    "typename",
    "template",
    "restrict",
    "__restrict",
    "__unaligned",
    "_Nonnull",
    "_Nullable",
    "_Null_unspecified",
    "__sptr",
    "__uptr",
    "__w64",
];

/// The syntax of a type, or `None` if it is not one that we know.
pub(in crate::resolve) fn parse(text: &str) -> Option<Syntax<'_>> {
    let mut parser = Parser { text, lexemes: tokenize(text), position: 0, depth: 0, is_too_deep: false };
    parser.type_id().filter(|_| parser.peek().is_none())
}

pub(super) struct Parser<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme<'a>>,
    pub(super) position: usize,
    depth: usize,
    is_too_deep: bool,
}

/// One operator of a declarator.
enum Layer<'a> {
    Pointer(Option<u8>),
    Reference(RefKind),
    MemberPointer(Name<'a>),
    Qualified(Qualifiers),
    Array(Option<u64>),
    /// Its result is the trailing return type, if it has one.
    Function(FunctionType<Syntax<'a>>, bool),
}

#[derive(Default)]
struct Specifiers<'a> {
    qualifiers: Qualifiers,
    builtin_words: Vec<&'a str>,
    named: Option<Syntax<'a>>,
    is_tag: bool,
    is_complex: bool,
    lanes: Option<u64>,
}

impl<'a> Parser<'a> {
    pub(super) fn peek(&self) -> Option<Token<'a>> {
        self.token_at(self.position)
    }

    fn token_at(&self, position: usize) -> Option<Token<'a>> {
        self.lexemes.get(position).map(|lexeme| lexeme.token)
    }

    pub(super) fn next(&mut self) -> Option<Token<'a>> {
        self.peek().inspect(|_| self.position += 1)
    }

    fn eat(&mut self, token: Token) -> bool {
        let is_there = self.peek() == Some(token);
        self.position += usize::from(is_there);
        is_there
    }

    pub(super) fn eat_symbol(&mut self, symbol: &str) -> bool {
        self.eat(Token::Symbol(symbol))
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Option<()> {
        self.eat_symbol(symbol).then_some(())
    }

    fn text_since(&self, first: usize) -> Option<&'a str> {
        self.text.get(self.lexemes.get(first)?.start..self.lexemes.get(self.position.checked_sub(1)?)?.end)
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.is_too_deep |= self.depth >= MAX_DEPTH;
        if self.is_too_deep {
            return None;
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// The position of the first token, from here, that `is_end` accepts outside all brackets.
    fn scan(&self, is_end: impl Fn(usize, Token) -> bool) -> Option<usize> {
        let mut depth = 0_usize;
        for (position, lexeme) in self.lexemes.iter().enumerate().skip(self.position) {
            match lexeme.token {
                token if depth == 0 && is_end(position, token) => return Some(position),
                Token::Open | Token::Symbol("(" | "[" | "{") => depth += 1,
                Token::Close | Token::Symbol(")" | "]" | "}") => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        None
    }

    /// Passes over `( ... )`, and returns the range of the tokens inside.
    fn parenthesized(&mut self) -> Option<std::ops::Range<usize>> {
        self.expect("(")?;
        let inside = self.position..self.scan(|_, token| token == Token::Symbol(")"))?;
        self.position = inside.end + 1;
        Some(inside)
    }

    fn number(&mut self) -> Option<u64> {
        match self.next()? {
            Token::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub(super) fn type_id(&mut self) -> Option<Syntax<'a>> {
        self.nested(|this| {
            let base = this.specifiers()?;
            let layers = this.declarator()?;
            (this.depth + layers.len() < MAX_DEPTH).then(|| layers.into_iter().fold(base, apply))
        })
    }

    fn specifiers(&mut self) -> Option<Syntax<'a>> {
        let mut found = Specifiers::default();
        while self.specifier(&mut found)? {}
        let mut ty = match found.named {
            Some(Syntax::Builtin(Builtin::BitInt { bits, .. })) => {
                Syntax::Builtin(Builtin::BitInt { bits, is_signed: found.builtin_words != ["unsigned"] })
            }
            Some(named) => named,
            None => Syntax::Builtin(builtin(&found.builtin_words)?),
        };
        if found.is_complex {
            ty = Syntax::Complex(Box::new(ty));
        }
        if let Some(lanes) = found.lanes {
            ty = Syntax::Vector(Box::new(ty), lanes);
        }
        Some(apply(ty, Layer::Qualified(found.qualifiers)))
    }

    /// Takes one specifier, and tells whether there was one.
    fn specifier(&mut self, found: &mut Specifiers<'a>) -> Option<bool> {
        let start = self.position;
        match self.next() {
            Some(Token::Word("const")) => found.qualifiers.is_const = true,
            Some(Token::Word("volatile")) => found.qualifiers.is_volatile = true,
            Some(Token::Word("struct" | "class" | "union" | "enum")) => found.is_tag = true,
            Some(Token::Word("_Complex")) => found.is_complex = true,
            Some(Token::Word("__attribute__")) => found.lanes = self.attribute()?.or(found.lanes),
            Some(Token::Word("_Atomic")) => {
                self.expect("(")?;
                found.named = Some(Syntax::Atomic(Box::new(self.type_id()?)));
                self.expect(")")?;
            }
            Some(Token::Word("_BitInt" | "_ExtInt")) => {
                self.expect("(")?;
                let bits = self.number()?.try_into().ok()?;
                found.named = Some(Syntax::Builtin(Builtin::BitInt { bits, is_signed: true }));
                self.expect(")")?;
            }
            Some(Token::Word(word)) if IGNORED.contains(&word) => {}
            Some(Token::Word(word)) if is_builtin_word(word) => found.builtin_words.push(word),
            Some(token) if starts_name(token) && found.named.is_none() && found.builtin_words.is_empty() => {
                self.position = start;
                found.named = Some(Syntax::Named(Name { is_tag: found.is_tag, ..self.name()? }));
            }
            _ => self.position = start,
        }
        Some(self.position > start)
    }

    /// Passes over the brackets of an attribute, and returns the number of lanes if it makes a vector.
    fn attribute(&mut self) -> Option<Option<u64>> {
        let inside = self.parenthesized()?;
        match (self.token_at(inside.start + 1), self.token_at(inside.start + 3)) {
            (Some(Token::Word(name)), lanes) if name.contains("vector_") => match lanes {
                Some(Token::Number(lanes)) => lanes.parse().ok().map(Some),
                _ => None,
            },
            (Some(Token::Word("matrix_type" | "address_space")), _) => None,
            _ => Some(None),
        }
    }

    /// The operators of a declarator, in the order in which they apply to the specifiers' type.
    fn declarator(&mut self) -> Option<Vec<Layer<'a>>> {
        let mut layers = Vec::new();
        while let Some(layer) = self.pointer_operator() {
            layers.push(layer?);
            self.pointer_qualifiers(&mut layers)?;
        }
        let mut inner = Vec::new();
        if self.eat_symbol("(") {
            if self.is_at_pointer_operator() {
                inner = self.nested(Self::declarator)?;
                self.expect(")")?;
            } else {
                self.position -= 1;
            }
        }
        let mut suffixes = Vec::new();
        while let Some(Token::Symbol(bracket @ ("[" | "("))) = self.peek() {
            self.position += 1;
            suffixes.push(if bracket == "[" { self.array() } else { self.function() }?);
        }
        layers.extend(suffixes.into_iter().rev().chain(inner));
        Some(layers)
    }

    fn is_at_pointer_operator(&self) -> bool {
        let is_past_name = |position: usize, token: Token| match token {
            Token::Word(_) => matches!(self.token_at(position + 1), Some(Token::Word(_))),
            Token::Symbol("::") | Token::Open => false,
            token => !starts_name(token),
        };
        match self.peek() {
            Some(Token::Symbol("*" | "^" | "&" | "&&")) => true,
            Some(Token::Word("__attribute__")) => false,
            Some(token) if starts_name(token) => self.scan(is_past_name).is_some_and(|end| {
                self.token_at(end) == Some(Token::Symbol("*"))
                    && self.token_at(end - 1) == Some(Token::Symbol("::"))
            }),
            _ => false,
        }
    }

    /// `None` if there is no operator here, and `Some(None)` if there is a bad one.
    fn pointer_operator(&mut self) -> Option<Option<Layer<'a>>> {
        self.is_at_pointer_operator().then(|| match self.next()? {
            Token::Symbol("*" | "^") => Some(Layer::Pointer(None)),
            Token::Symbol("&") => Some(Layer::Reference(RefKind::Lvalue)),
            Token::Symbol("&&") => Some(Layer::Reference(RefKind::Rvalue)),
            _ => {
                self.position -= 1;
                let class = self.name()?;
                self.expect("::").and(self.expect("*")).map(|()| Layer::MemberPointer(class))
            }
        })
    }

    fn pointer_qualifiers(&mut self, layers: &mut Vec<Layer<'a>>) -> Option<()> {
        let mut qualifiers = Qualifiers::default();
        while let Some(Token::Word(word)) = self.peek() {
            match word {
                "const" => qualifiers.is_const = true,
                "volatile" => qualifiers.is_volatile = true,
                "__ptr32" => *layers.last_mut()? = Layer::Pointer(Some(4)),
                "__ptr64" => *layers.last_mut()? = Layer::Pointer(Some(8)),
                _ if IGNORED.contains(&word) => {}
                _ => break,
            }
            self.position += 1;
        }
        layers.push(Layer::Qualified(qualifiers));
        Some(())
    }

    fn array(&mut self) -> Option<Layer<'a>> {
        if self.eat_symbol("]") {
            return Some(Layer::Array(None));
        }
        let length = self.number()?;
        self.expect("]").map(|()| Layer::Array(Some(length)))
    }

    fn function(&mut self) -> Option<Layer<'a>> {
        let mut function = FunctionType {
            result: Syntax::Builtin(Builtin::Void),
            parameters: Vec::new(),
            is_variadic: false,
            qualifiers: Qualifiers::default(),
            ref_kind: None,
            is_noexcept: false,
        };
        while !self.eat_symbol(")") {
            self.eat_symbol(",");
            if self.eat_symbol("...") {
                function.is_variadic = true;
            } else {
                function.parameters.push(self.type_id()?);
            }
        }
        function.parameters.retain(|parameter| *parameter != Syntax::Builtin(Builtin::Void));
        while self.function_suffix(&mut function)? {}
        let has_trailing_result = self.eat_symbol("->");
        if has_trailing_result {
            function.result = self.type_id()?;
        }
        Some(Layer::Function(function, has_trailing_result))
    }

    /// Takes one suffix, and tells whether there was one.
    fn function_suffix(&mut self, function: &mut FunctionType<Syntax<'a>>) -> Option<bool> {
        let start = self.position;
        match self.next() {
            Some(Token::Word("const")) => function.qualifiers.is_const = true,
            Some(Token::Word("volatile")) => function.qualifiers.is_volatile = true,
            Some(Token::Symbol("&")) => function.ref_kind = Some(RefKind::Lvalue),
            Some(Token::Symbol("&&")) => function.ref_kind = Some(RefKind::Rvalue),
            Some(Token::Word("noexcept")) if self.peek() == Some(Token::Symbol("(")) => {
                let condition = self.parenthesized()?;
                function.is_noexcept = self.token_at(condition.start) != Some(Token::Word("false"));
            }
            Some(Token::Word("noexcept")) => function.is_noexcept = true,
            Some(Token::Word("throw")) => function.is_noexcept = self.parenthesized()?.is_empty(),
            Some(Token::Word("__attribute__")) => _ = self.parenthesized()?,
            Some(Token::Word(word)) if IGNORED.contains(&word) => {}
            _ => self.position = start,
        }
        Some(self.position > start)
    }

    pub(super) fn name(&mut self) -> Option<Name<'a>> {
        let start = self.position;
        let is_global = self.eat(Token::Global);
        let mut qualifier = Vec::new();
        let mut last = self.segment()?;
        while self.token_at(self.position + 1) != Some(Token::Symbol("*")) && self.eat_symbol("::") {
            self.eat(Token::Word("template"));
            qualifier.push(std::mem::replace(&mut last, self.segment()?));
        }
        Some(Name { text: self.text_since(start)?, is_global, is_tag: false, qualifier, last })
    }

    fn segment(&mut self) -> Option<Segment<'a>> {
        let head = match self.next()? {
            Token::Word("decltype" | "typeof" | "__typeof__" | "typeof_unqual") => self.type_of()?,
            Token::Word(word) => Head::Identifier(word),
            Token::AnonymousNamespace => Head::AnonymousNamespace,
            Token::Unnamed { line, column } => Head::Unnamed { line, column },
            _ => return None,
        };
        let arguments = if self.eat(Token::Open) { Some(self.arguments()?) } else { None };
        Some(Segment { head, arguments })
    }

    fn type_of(&mut self) -> Option<Head<'a>> {
        let inside = self.parenthesized()?;
        self.position = inside.start;
        let operand = self.nested(Self::name).filter(|_| self.position == inside.end);
        self.position = inside.end + 1;
        Some(Head::TypeOf(operand.map(Box::new)))
    }

    fn arguments(&mut self) -> Option<Vec<ArgumentSyntax<'a>>> {
        let mut arguments = Vec::new();
        while !self.eat(Token::Close) {
            self.eat_symbol(",");
            let start = self.position;
            let form = self.argument()?;
            arguments.push(ArgumentSyntax { text: self.text_since(start)?, form });
        }
        Some(arguments)
    }

    fn argument(&mut self) -> Option<ArgumentForm<'a>> {
        let ends_argument = |token: Token| matches!(token, Token::Close | Token::Symbol(","));
        let start = self.position;
        let is_value =
            matches!(self.peek()?, Token::Word("true" | "false" | "nullptr" | "sizeof" | "alignof"));
        if !is_value
            && let Some(ty) = self.type_id()
            && self.peek().is_some_and(ends_argument)
        {
            return Some(ArgumentForm::Type(ty));
        }
        self.position = start;
        let end = self.scan(|_, token| ends_argument(token))?;
        // The number of arguments that a pack expands to is unknown.
        if end == start || self.is_too_deep || self.token_at(end - 1) == Some(Token::Symbol("...")) {
            return None;
        }
        Some(ArgumentForm::Value(self.expression_until(end)))
    }
}

fn starts_name(token: Token) -> bool {
    matches!(token, Token::Word(_) | Token::Global | Token::AnonymousNamespace | Token::Unnamed { .. })
}

/// `bool`, `wchar_t` and their like are left to name lookup, since C code may define them as it likes.
fn is_builtin_word(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "char"
            | "short"
            | "int"
            | "long"
            | "signed"
            | "unsigned"
            | "float"
            | "double"
            | "_Bool"
            | "__int128"
    )
}

/// Source code may give the words in any order, and leave out or add `int`.
fn builtin(words: &[&str]) -> Option<Builtin> {
    let is_modifier = |word: &&str| matches!(*word, "int" | "signed" | "unsigned");
    let mut core: Vec<&str> = words.iter().copied().filter(|word| !is_modifier(word)).collect();
    core.order_by_key(|&word| word != "long");
    let core = if core.is_empty() && !words.is_empty() { "int".to_owned() } else { core.join(" ") };
    match words.iter().find(|word| word.ends_with("signed")) {
        Some(&sign) if sign == "unsigned" || core == "char" => {
            Builtin::from_spelling(&format!("{sign} {core}"))
        }
        _ => Builtin::from_spelling(&core),
    }
}

fn apply<'a>(inner: Syntax<'a>, layer: Layer<'a>) -> Syntax<'a> {
    match layer {
        Layer::Qualified(qualifiers) if qualifiers == Qualifiers::default() => inner,
        Layer::Qualified(qualifiers) => Syntax::Qualified(qualifiers, Box::new(inner)),
        Layer::Pointer(None) => Syntax::Pointer(Box::new(inner)),
        Layer::Pointer(Some(bytes)) => Syntax::SizedPointer(Box::new(inner), bytes),
        Layer::Reference(kind) => Syntax::Reference(kind, Box::new(inner)),
        Layer::MemberPointer(class) => Syntax::MemberPointer { class, pointee: Box::new(inner) },
        Layer::Array(length) => Syntax::Array(Box::new(inner), length),
        Layer::Function(function, true) => Syntax::Function(Box::new(function)),
        Layer::Function(function, false) => {
            Syntax::Function(Box::new(FunctionType { result: inner, ..function }))
        }
    }
}
