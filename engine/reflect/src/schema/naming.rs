//! Naming a type from generated code, at global scope.

use cxxray_model::{
    Access, Argument, Builtin, Decl, FunctionType, Global, Language, Model, RecordId, RefKind, Scope, Type,
    TypeId,
};

use super::Reason;

const SOURCE_EXTENSIONS: [&str; 7] = [".c", ".C", ".cc", ".cpp", ".cxx", ".c++", ".mm"];
/// A longer name comes from template metaprogramming, and can double with each level.
const MAX_STEPS: usize = 2000;

/// The keywords of C++20 and its words for operators.
const KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype \
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline \
    int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile \
    wchar_t while xor xor_eq";

pub fn is_cxx_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// How generated code spells a member. A macro renames a C member that is named like a C++ keyword.
pub fn cxx_member_name(model: &Model, record: RecordId, name: &str) -> String {
    let is_renamed = model.traits(record).is_c && is_cxx_keyword(name);
    format!("{name}{}", if is_renamed { "_" } else { "" })
}

/// How generated code names a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CppName {
    /// A name that `::member` can follow, such as `::sim::Rover` or `decltype(::sim::Telemetry::status)`.
    pub path: String,
    /// The keyword that keeps a function or variable of the same name from hiding it.
    pub keyword: Option<&'static str>,
    /// Whether any code may use the name. If not, only the arguments of an explicit instantiation may.
    pub is_accessible: bool,
}

impl CppName {
    /// The name with its keyword, such as `struct ::stat`.
    pub fn spelling(&self) -> String {
        self.keyword.map_or_else(|| self.path.clone(), |keyword| format!("{keyword} {}", self.path))
    }

    pub(super) fn of(model: &Model, decl: Decl) -> Result<Self, Reason> {
        Speller::new(model).name(decl)
    }

    pub(super) fn of_type(model: &Model, ty: TypeId) -> Result<Self, Reason> {
        let mut speller = Speller::new(model);
        Ok(Self { path: speller.declaration(ty, "")?, keyword: None, is_accessible: speller.is_accessible })
    }

    /// The declared type of a member of this record.
    pub(super) fn member(&self, name: &str, access: Access) -> Self {
        let member = self.derive(|record| format!("decltype({record}::{name})"));
        Self { is_accessible: self.is_accessible && access == Access::Public, ..member }
    }

    /// Another type, named in terms of this one.
    pub(super) fn derive(&self, spell: impl FnOnce(&str) -> String) -> Self {
        Self { path: spell(&self.path), keyword: None, is_accessible: self.is_accessible }
    }
}

/// A declaration's name in the type dictionary.
pub(super) fn dictionary_name(model: &Model, decl: Decl) -> String {
    let name = &model.header(decl).qualified_name;
    name.replace("(anonymous namespace)::", "").replace("std::basic_string<char>", "std::string")
}

/// The qualified name of a variable or function, if any code may use it.
pub(super) fn global_path(model: &Model, global: &Global) -> Option<String> {
    let mut speller = Speller::new(model);
    let scope = speller.scope(global.scope).ok()?;
    let is_identifier = global.name.chars().all(|it| it.is_alphanumeric() || it == '_');
    (speller.is_accessible && is_identifier && !is_cxx_keyword(&global.name))
        .then(|| format!("{scope}::{}", global.name))
}

/// The name of the namespace that a scope lies in at the top, or nothing.
pub(super) fn outermost_namespace(model: &Model, scope: Scope) -> &str {
    let name = |scope| if let Scope::Namespace(id) = scope { Some(model[id].name.as_str()) } else { None };
    model.enclosing(scope).filter_map(name).last().unwrap_or_default()
}

/// Whether only the implementation may use this identifier.
pub(super) fn is_reserved(name: &str) -> bool {
    name.starts_with('_')
}

/// Whether a file is compiled on its own, so that generated code may not include it.
pub fn is_source_file(path: &str) -> bool {
    SOURCE_EXTENSIONS.iter().any(|extension| path.ends_with(extension))
}

struct Speller<'a> {
    model: &'a Model,
    is_accessible: bool,
    steps: usize,
}

impl<'a> Speller<'a> {
    fn new(model: &'a Model) -> Self {
        Self { model, is_accessible: true, steps: 0 }
    }

    fn name(&mut self, decl: Decl) -> Result<CppName, Reason> {
        let model = self.model;
        let (typedef_name, specialization, keyword) = match decl {
            Decl::Record(id) => {
                (model[id].typedef_name, model[id].specialization.as_ref(), Some(model[id].kind.keyword()))
            }
            Decl::Enum(id) => (model[id].typedef_name, None, Some("enum")),
            Decl::Alias(_) => (None, None, None),
        };
        self.check_usable(typedef_name.map_or(decl, Decl::Alias))?;
        let header = model.header(typedef_name.map_or(decl, Decl::Alias));
        self.is_accessible &= header.access == Access::Public;
        let mut path = format!("{}::{}", self.scope(header.scope)?, header.name);
        if let Some(specialization) = specialization {
            let arguments = &specialization.arguments[..specialization.significant];
            path = format!("{path}<{}>", self.list(arguments, Self::argument)?);
        }
        let keyword = keyword.filter(|_| typedef_name.is_none() && specialization.is_none());
        Ok(CppName { path, keyword, is_accessible: self.is_accessible })
    }

    fn check_usable(&self, decl: Decl) -> Result<(), Reason> {
        let header = self.model.header(decl);
        let path = header.location.map_or("", |location| &self.model[location.file].path);
        if is_source_file(path) {
            Err(Reason::NotInHeader)
        } else if header.attributes.is_unavailable {
            Err(Reason::Excluded)
        } else if self.model.origin().language == Language::C && is_cxx_keyword(&header.name) {
            Err(Reason::DiffersInCxx)
        } else if header.name.is_empty() || (is_reserved(&header.name) && !self.model.is_mine(decl)) {
            Err(Reason::UnnameableType)
        } else {
            Ok(())
        }
    }

    fn scope(&mut self, scope: Scope) -> Result<String, Reason> {
        match scope {
            Scope::Global => Ok(String::new()),
            Scope::Function => Err(Reason::UnnameableType),
            Scope::Record(id) => Ok(self.name(Decl::Record(id))?.path),
            Scope::Namespace(id) => {
                let namespace = &self.model[id];
                let parent = self.scope(namespace.parent)?;
                // The standard libraries differ in their inline namespaces, but a user's tell versions apart.
                let is_skipped =
                    namespace.name.is_empty() || (namespace.is_inline && is_reserved(&namespace.name));
                Ok(if is_skipped { parent } else { format!("{parent}::{}", namespace.name) })
            }
        }
    }

    fn list<T>(
        &mut self,
        items: &[T],
        spell: impl Fn(&mut Self, &T) -> Result<String, Reason>,
    ) -> Result<String, Reason> {
        Ok(items.iter().map(|item| spell(self, item)).collect::<Result<Vec<_>, _>>()?.join(", "))
    }

    fn argument(&mut self, argument: &Argument) -> Result<String, Reason> {
        match *argument {
            Argument::Type(ty) => self.declaration(ty, ""),
            Argument::Integer { value, ty: Some(ty) } => self.integer(value, ty),
            Argument::Template(id) => {
                let template = &self.model[id];
                // The model does not say who may name a member template.
                self.is_accessible &= !matches!(template.scope, Scope::Record(_));
                Ok(format!("{}::{}", self.scope(template.scope)?, template.name))
            }
            Argument::Null => Ok("nullptr".to_owned()),
            Argument::Integer { ty: None, .. } | Argument::Opaque(_) => Err(Reason::UnnameableType),
        }
    }

    fn integer(&mut self, value: i128, ty: TypeId) -> Result<String, Reason> {
        let literal = match i64::try_from(value) {
            Ok(i64::MIN) => format!("({} - 1)", value + 1),
            Ok(_) => value.to_string(),
            Err(_) => format!("{}U", u64::try_from(value).map_err(|_| Reason::UnnameableType)?),
        };
        Ok(match self.model.shape(ty) {
            Type::Builtin(Builtin::Bool) => (value != 0).to_string(),
            Type::Builtin(_) => literal,
            _ => format!("static_cast<{}>({literal})", self.declaration(ty, "")?),
        })
    }

    fn declaration(&mut self, ty: TypeId, declarator: &str) -> Result<String, Reason> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Reason::UnnameableType);
        }
        let model = self.model;
        let grouped = || if declarator.is_empty() { String::new() } else { format!("({declarator})") };
        let specifier = match model[model.canonical(ty)] {
            Type::Builtin(builtin) => builtin.spelling(),
            Type::Record(id) => self.name(Decl::Record(id))?.spelling(),
            Type::Enum(id) => self.name(Decl::Enum(id))?.spelling(),
            Type::Qualified(qualifiers, inner) => {
                let constant = if qualifiers.is_const { "const " } else { "" };
                let volatile = if qualifiers.is_volatile { "volatile " } else { "" };
                return self.declaration(inner, format!("{constant}{volatile}{declarator}").trim_end());
            }
            Type::Pointer(pointee) => return self.declaration(pointee, &format!("*{declarator}")),
            Type::Reference(kind, referent) => {
                return self.declaration(referent, &format!("{}{declarator}", ampersands(kind)));
            }
            Type::Array(element, length) => {
                let length = length.map_or(String::new(), |length| length.to_string());
                let declarator = if declarator.starts_with('[') { declarator.to_owned() } else { grouped() };
                return self.declaration(element, &format!("{declarator}[{length}]"));
            }
            Type::Function(ref function) => {
                let parameters = self.parameters(function)?;
                return self.declaration(function.result, &format!("{}{parameters}", grouped()));
            }
            _ => return Err(Reason::UnnameableType),
        };
        Ok(format!("{specifier} {declarator}").trim_end().to_owned())
    }

    fn parameters(&mut self, function: &FunctionType) -> Result<String, Reason> {
        let parameters =
            self.list(&function.parameters, |this, &parameter| this.declaration(parameter, ""))?;
        let variadic = if parameters.is_empty() { "..." } else { ", ..." };
        let parts = [
            (function.is_variadic, variadic),
            (true, ")"),
            (function.qualifiers.is_const, " const"),
            (function.qualifiers.is_volatile, " volatile"),
            (true, function.ref_kind.map_or("", ampersands)),
            (function.is_noexcept, " noexcept"),
        ];
        let tail: String = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        Ok(format!("({parameters}{tail}"))
    }
}

fn ampersands(kind: RefKind) -> &'static str {
    if kind == RefKind::Lvalue { "&" } else { "&&" }
}
