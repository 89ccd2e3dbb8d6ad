//! Spelling types and declarations as C++ does.

use crate::{
    Argument, Builtin, Decl, FunctionType, Location, Model, Qualifiers, RefKind, Scope, Type, TypeId,
};

/// Real types are nowhere near this deep. What lies deeper is written as an ellipsis.
const MAX_DEPTH: usize = 64;
/// Names can double with each level of a template, so their length is bounded too.
const MAX_LENGTH: usize = 64 * 1024;

/// A run of text in a type's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamePart {
    /// The text.
    pub text: String,
    /// The declaration that it names.
    pub link: Option<Decl>,
}

impl Model {
    /// A type as people write it, such as `const std::string *`.
    pub fn type_name(&self, ty: TypeId) -> String {
        self.declaration_of(ty, "")
    }

    /// The declaration of a variable of a type, such as `int (*rows)[4]`.
    pub fn declaration_of(&self, ty: TypeId, name: &str) -> String {
        Printer::run(self, false, |printer| printer.declaration(ty, name)).text
    }

    /// [`Model::type_name`], cut where the names of declarations start and end.
    pub fn type_name_parts(&self, ty: TypeId) -> Vec<NamePart> {
        let Printer { text, links, .. } = Printer::run(self, false, |printer| printer.declaration(ty, ""));
        let mut parts = Vec::new();
        let mut done = 0;
        for (start, end, decl) in links {
            parts.push(NamePart { text: text[done..start].to_owned(), link: None });
            parts.push(NamePart { text: text[start..end].to_owned(), link: Some(decl) });
            done = end;
        }
        parts.push(NamePart { text: text[done..].to_owned(), link: None });
        parts.retain(|part| !part.text.is_empty());
        parts
    }

    /// A name that is the same in every dump of the same code, with all namespaces and template arguments.
    ///
    /// Only unnamed and local types, and a C tag beside a typedef of that name, can share a key.
    pub fn key(&self, decl: Decl) -> String {
        Printer::run(self, true, |printer| printer.decl(decl)).text
    }

    /// The declarations with this qualified name or key. Spacing and a leading `::` do not matter.
    pub fn find(&self, name: &str) -> Vec<Decl> {
        self.decls().filter(|&decl| self.is_named(decl, name)).collect()
    }

    #[doc(hidden)]
    pub fn is_named(&self, decl: Decl, name: &str) -> bool {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let is_same = |own: &str| squeezed(own) == squeezed(name).trim_start_matches("::");
        let header = self.header(decl);
        name.contains(&header.name) && (is_same(&header.qualified_name) || is_same(&self.key(decl)))
    }

    /// A location as `path:line`.
    pub fn place(&self, location: Location) -> String {
        format!("{}:{}", self[location.file].path, location.line)
    }

    /// The qualified name of something called `name` in a scope.
    pub fn name_in(&self, scope: Scope, name: &str) -> String {
        Printer::run(self, false, |printer| printer.qualifier(scope)).text + name
    }

    #[doc(hidden)]
    pub fn name_declarations(&mut self) {
        for decl in self.decls().collect::<Vec<_>>() {
            self.header_mut(decl).qualified_name =
                Printer::run(self, false, |printer| printer.decl(decl)).text;
        }
    }
}

struct Printer<'a> {
    model: &'a Model,
    /// Whether inline namespaces and default arguments are written.
    is_full: bool,
    text: String,
    links: Vec<(usize, usize, Decl)>,
    depth: usize,
}

impl<'a> Printer<'a> {
    fn run(model: &'a Model, is_full: bool, print: impl FnOnce(&mut Self)) -> Self {
        let mut printer = Self { model, is_full, text: String::new(), links: Vec::new(), depth: 0 };
        print(&mut printer);
        printer
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn nested(&mut self, print: impl FnOnce(&mut Self)) {
        if self.depth < MAX_DEPTH && self.text.len() < MAX_LENGTH {
            self.depth += 1;
            print(self);
            self.depth -= 1;
        } else if !self.text.ends_with('…') {
            self.push("…");
        }
    }

    /// Adds a word, after a space unless it follows a `*`, `&` or bracket.
    fn word(&mut self, word: &str) {
        if !self.text.is_empty() && !self.text.ends_with(['*', '&', '(', '<', ' ']) {
            self.push(" ");
        }
        self.push(word);
    }

    fn list<T>(&mut self, items: &[T], print: impl Fn(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.push(if index == 0 { "" } else { ", " });
            print(self, item);
        }
    }

    fn declaration(&mut self, ty: TypeId, name: &str) {
        self.before(ty);
        if !name.is_empty() {
            self.word(name);
        }
        self.after(ty);
    }

    /// The part of a type that precedes the declared name.
    fn before(&mut self, ty: TypeId) {
        self.nested(|this| match this.model[ty] {
            Type::Builtin(builtin) => this.push(&builtin.spelling()),
            Type::Record(id) => this.decl(Decl::Record(id)),
            Type::Enum(id) => this.decl(Decl::Enum(id)),
            Type::Alias(id) => this.decl(Decl::Alias(id)),
            Type::Unresolved(ref unresolved) => this.push(&unresolved.spelling),
            Type::Qualified(qualifiers, inner) => this.qualified(qualifiers, inner),
            Type::Pointer(pointee) => this.indirection(pointee, "*"),
            Type::SizedPointer(pointee, bytes) => this.indirection(pointee, &format!("* __ptr{}", bytes * 8)),
            Type::Reference(kind, referent) => this.indirection(referent, ampersands(kind)),
            Type::MemberPointer { class, pointee } => {
                this.indirection(pointee, "");
                this.declaration(class, "");
                this.push("::*");
            }
            Type::Array(element, _) => this.before(element),
            Type::Function(ref function) => {
                this.before(function.result);
                this.word("");
            }
            Type::Vector(element, length) => {
                let element = this.model.type_name(element);
                this.push(&format!("__attribute__((vector_size({length} * sizeof({element})))) {element}"));
            }
            Type::Complex(part) => {
                this.push("_Complex ");
                this.before(part);
            }
            Type::Atomic(value) => {
                this.push("_Atomic(");
                this.declaration(value, "");
                this.push(")");
            }
        });
    }

    /// The part of a type that follows the declared name.
    fn after(&mut self, ty: TypeId) {
        self.nested(|this| match this.model[ty] {
            Type::Qualified(_, inner) => this.after(inner),
            Type::Pointer(pointee)
            | Type::SizedPointer(pointee, _)
            | Type::Reference(_, pointee)
            | Type::MemberPointer { pointee, .. } => {
                this.push(if this.binds_tighter(pointee) { ")" } else { "" });
                this.after(pointee);
            }
            Type::Array(element, length) => {
                this.push(&length.map_or("[]".to_owned(), |length| format!("[{length}]")));
                this.after(element);
            }
            Type::Function(ref function) => this.parameters(function),
            _ => {}
        });
    }

    fn binds_tighter(&self, pointee: TypeId) -> bool {
        match self.model[pointee] {
            Type::Qualified(_, inner) => matches!(self.model[inner], Type::Array(..)),
            ref other => matches!(other, Type::Array(..) | Type::Function(_)),
        }
    }

    fn indirection(&mut self, pointee: TypeId, symbol: &str) {
        self.before(pointee);
        if self.binds_tighter(pointee) {
            self.word("(");
        }
        self.word(symbol);
    }

    fn qualified(&mut self, qualifiers: Qualifiers, inner: TypeId) {
        if matches!(self.model[inner], Type::Pointer(_) | Type::SizedPointer(..) | Type::MemberPointer { .. })
        {
            self.before(inner);
            keywords(qualifiers).for_each(|keyword| self.word(keyword));
        } else {
            keywords(qualifiers).for_each(|keyword| self.push(&format!("{keyword} ")));
            self.before(inner);
        }
    }

    fn parameters(&mut self, function: &FunctionType) {
        self.push("(");
        self.list(&function.parameters, |this, &parameter| this.declaration(parameter, ""));
        if function.is_variadic {
            self.push(if function.parameters.is_empty() { "..." } else { ", ..." });
        }
        self.push(")");
        let suffixes = keywords(function.qualifiers).chain(function.ref_kind.map(ampersands));
        for suffix in suffixes.chain(function.is_noexcept.then_some("noexcept")) {
            self.push(&format!(" {suffix}"));
        }
        self.after(function.result);
    }

    fn decl(&mut self, decl: Decl) {
        let model = self.model;
        let (typedef_name, specialization) = match decl {
            Decl::Record(id) => (model[id].typedef_name, model[id].specialization.as_ref()),
            Decl::Enum(id) => (model[id].typedef_name, None),
            Decl::Alias(_) => (None, None),
        };
        let header = model.header(typedef_name.map_or(decl, Decl::Alias));
        let start = self.text.len();
        if let Some(name) = self.string_name(decl) {
            self.push(name);
            self.links.push((start, self.text.len(), decl));
            return;
        }
        self.qualifier(header.scope);
        // A record in the qualifier has a link of its own.
        let start = if matches!(header.scope, Scope::Record(_)) { self.text.len() } else { start };
        if header.name.is_empty() {
            self.unnamed(decl);
        } else {
            self.push(&header.name);
        }
        self.links.push((start, self.text.len(), decl));
        if let Some(specialization) = specialization {
            let shown =
                if self.is_full { specialization.arguments.len() } else { specialization.significant };
            self.push("<");
            self.list(&specialization.arguments[..shown], Self::argument);
            self.push(">");
        }
    }

    /// The standard strings are known by their typedefs.
    fn string_name(&self, decl: Decl) -> Option<&'static str> {
        let (Decl::Record(id), false) = (decl, self.is_full) else { return None };
        let character = self.model.std_arguments(id, "basic_string")?.first()?.as_type()?;
        match (&self.model[character], self.model[id].specialization.as_ref()?.significant) {
            (Type::Builtin(Builtin::Char), 1) => Some("std::string"),
            (Type::Builtin(Builtin::WChar), 1) => Some("std::wstring"),
            _ => None,
        }
    }

    fn qualifier(&mut self, scope: Scope) {
        self.nested(|this| match scope {
            Scope::Global | Scope::Function => {}
            Scope::Record(id) => {
                this.decl(Decl::Record(id));
                this.push("::");
            }
            Scope::Namespace(id) => {
                let namespace = &this.model[id];
                this.qualifier(namespace.parent);
                if namespace.name.is_empty() {
                    this.push("(anonymous namespace)::");
                } else if this.is_full || !namespace.is_inline {
                    this.push(&namespace.name);
                    this.push("::");
                }
            }
        });
    }

    fn unnamed(&mut self, decl: Decl) {
        let model = self.model;
        let what = match decl {
            Decl::Record(id) if model[id].definition.as_ref().is_some_and(|it| it.traits.is_lambda) => {
                "lambda".to_owned()
            }
            Decl::Record(id) => format!("unnamed {}", model[id].kind.keyword()),
            Decl::Enum(_) | Decl::Alias(_) => "unnamed enum".to_owned(),
        };
        let place = model.header(decl).location.map(|location| {
            let name = model[location.file].path.rsplit('/').next().unwrap_or_default();
            format!(" at {name}:{}:{}", location.line, location.column)
        });
        self.push(&format!("({what}{})", place.unwrap_or_default()));
    }

    fn argument(&mut self, argument: &Argument) {
        match *argument {
            Argument::Type(ty) => self.declaration(ty, ""),
            Argument::Integer { value, ty } => self.integer(value, ty),
            Argument::Template(id) => {
                self.qualifier(self.model[id].scope);
                self.push(&self.model[id].name);
            }
            Argument::Null => self.push("nullptr"),
            Argument::Opaque(ref spelling) => self.push(spelling.as_deref().unwrap_or("?")),
        }
    }

    fn integer(&mut self, value: i128, ty: Option<TypeId>) {
        let model = self.model;
        match ty.map(|ty| model.shape(ty)) {
            Some(Type::Builtin(Builtin::Bool)) => self.push(if value == 0 { "false" } else { "true" }),
            Some(&Type::Enum(id)) => match model[id].enumerators.iter().find(|it| it.value == value) {
                Some(enumerator) if model[id].is_scoped => {
                    self.decl(Decl::Enum(id));
                    self.push(&format!("::{}", enumerator.name));
                }
                Some(enumerator) => {
                    self.qualifier(model[id].header.scope);
                    self.push(&enumerator.name);
                }
                None => {
                    self.push("(");
                    self.decl(Decl::Enum(id));
                    self.push(&format!("){value}"));
                }
            },
            _ if value > i128::from(i64::MAX) => self.push(&format!("{value}U")),
            _ => self.push(&value.to_string()),
        }
    }
}

fn keywords(qualifiers: Qualifiers) -> impl Iterator<Item = &'static str> {
    qualifiers.is_const.then_some("const").into_iter().chain(qualifiers.is_volatile.then_some("volatile"))
}

fn ampersands(kind: RefKind) -> &'static str {
    match kind {
        RefKind::Lvalue => "&",
        RefKind::Rvalue => "&&",
    }
}
