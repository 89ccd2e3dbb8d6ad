//! Functions and variables in one form, wherever they are declared, and which of two sides belong together.

use cxxray_model::{
    Access, Constant, FunctionType, Global, Linkage, Location, Method, MethodKind, Model, RecordId, Scope,
    StaticMember, Type, TypeId, calling_conventions,
};
use rustc_hash::FxHashMap;

use super::Verdict;
use super::facts::Fact;
use super::likeness::without_aliases;

pub(super) const UNLINKED: &str = "a program that was built before no longer finds its symbol";

/// A function or a variable.
pub(super) struct Item<'a> {
    pub(super) model: &'a Model,
    pub(super) name: &'a str,
    pub(super) scope: Scope,
    /// A `.cxxray` file of version 1 has only the spelling of most methods.
    pub(super) ty: Option<TypeId>,
    /// Empty if it has none of its own, or that is not known.
    pub(super) symbol: &'a str,
    /// Whether callers have their own copy, and so need nothing from the library.
    pub(super) is_inline: bool,
    /// Whether it is private, and no code in the headers uses it.
    pub(super) is_hidden: bool,
    pub(super) is_thread_local: bool,
    pub(super) access: Access,
    pub(super) value: Option<&'a Constant>,
    pub(super) convention: String,
    pub(super) location: Option<Location>,
    pub(super) method: Option<(RecordId, &'a Method)>,
}

/// For each old item, the new one with its symbol, or its name and parameters, or the only other one of its name.
pub(super) fn match_items(old: &[Item], new: &[Item], are_members: bool) -> Vec<Option<usize>> {
    let name = |it: &Item| match it.method.map(|it| it.1.kind) {
        Some(MethodKind::Constructor) => "(constructor)".to_owned(),
        Some(MethodKind::Destructor) => "(destructor)".to_owned(),
        _ if are_members => it.name.to_owned(),
        _ => it.model.name_in(it.scope, it.name),
    };
    let keys: [&dyn Fn(&Item) -> String; 5] = [
        &|it| it.symbol.to_owned(),
        &|it| it.method.map_or(String::new(), |_| name(it) + it.spelling()),
        &|it| name(it) + &it.parameters(it.ty),
        &|it| name(it) + &it.parameters(it.ty.map(|ty| it.model.canonical(ty))),
        &name,
    ];
    let (mut partners, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for key in keys {
        let mut groups: FxHashMap<String, [Vec<usize>; 2]> = FxHashMap::default();
        (0..old.len())
            .filter(|&at| partners[at].is_none())
            .for_each(|at| groups.entry(key(&old[at])).or_default()[0].push(at));
        (0..new.len())
            .filter(|&at| !is_taken[at])
            .for_each(|at| groups.entry(key(&new[at])).or_default()[1].push(at));
        groups.remove("");
        for [olds, news] in groups.into_values() {
            if let (&[a], &[b]) = (&olds[..], &news[..]) {
                (partners[a], is_taken[b]) = (Some(b), true);
            }
        }
    }
    partners
}

pub(super) fn members(model: &Model, id: RecordId) -> Vec<Item<'_>> {
    let statics =
        model[id].definition.iter().flat_map(|it| &it.statics).map(|it| Item::static_member(model, id, it));
    model.methods(id).iter().map(|it| Item::method(model, id, it)).chain(statics).collect()
}

impl<'a> Item<'a> {
    pub(super) fn global(model: &'a Model, global: &'a Global) -> Self {
        Self {
            symbol: &global.symbol,
            is_inline: global.symbol.is_empty(),
            is_thread_local: global.is_thread_local,
            value: global.value.as_ref(),
            convention: global.convention.clone(),
            ..Self::new(model, &global.name, global.scope, Some(global.ty), global.location)
        }
    }

    fn method(model: &'a Model, id: RecordId, method: &'a Method) -> Self {
        let item = Self::new(model, &method.name, Scope::Record(id), method.ty, method.location);
        let item = item.linked(method.linkage.as_ref(), method.access, method.is_defined);
        Self { convention: calling_conventions(&method.signature), method: Some((id, method)), ..item }
    }

    fn static_member(model: &'a Model, id: RecordId, member: &'a StaticMember) -> Self {
        let item = Self::new(model, &member.name, Scope::Record(id), Some(member.ty), member.location);
        let value = member.initializer.as_ref().filter(|_| model.qualifiers(member.ty).is_const);
        let item = item.linked(member.linkage.as_ref(), member.access, member.initializer.is_some());
        Self { value, is_thread_local: member.is_thread_local, ..item }
    }

    fn new(
        model: &'a Model,
        name: &'a str,
        scope: Scope,
        ty: Option<TypeId>,
        location: Option<Location>,
    ) -> Self {
        let (symbol, is_inline, is_hidden, is_thread_local, access, value, convention, method) =
            Default::default();
        Self {
            model,
            name,
            scope,
            ty,
            symbol,
            is_inline,
            is_hidden,
            is_thread_local,
            access,
            value,
            convention,
            location,
            method,
        }
    }

    fn linked(self, linkage: Option<&'a Linkage>, access: Access, is_defined: bool) -> Self {
        Self {
            symbol: linkage.map_or("", |it| &it.symbol),
            is_inline: linkage.map_or(is_defined, |it| it.is_inline),
            is_hidden: access == Access::Private && linkage.is_some_and(|it| !it.is_used),
            access,
            ..self
        }
    }

    pub(super) fn function(&self) -> Option<&'a FunctionType> {
        function_in(self.model, self.ty?)
    }

    pub(super) fn spelling(&self) -> &'a str {
        self.method.map_or("", |it| &it.1.signature)
    }

    fn parameters(&self, ty: Option<TypeId>) -> String {
        let spelled = || self.spelling()[self.spelling().find('(').unwrap_or(0)..].to_owned();
        ty.map_or_else(spelled, |ty| parameter_list(self.model, ty))
    }

    pub(super) fn is_virtual(&self) -> bool {
        self.method
            .is_some_and(|(id, it)| self.model.traits(id).is_polymorphic && self.model.is_virtual(id, it))
    }

    pub(super) fn is_pure(&self) -> bool {
        self.method.is_some_and(|it| it.1.is_pure && it.1.kind != MethodKind::Destructor)
    }

    /// Whether a program that was built against it may need its symbol.
    pub(super) fn is_linked(&self) -> bool {
        let is_deleted = self.method.is_some_and(|it| it.1.is_deleted);
        !self.is_inline && !is_deleted && !self.is_pure() && (!self.is_hidden || self.is_virtual())
    }

    /// What losing it means, if no program links to it.
    pub(super) fn harmless_loss(&self) -> (Verdict, &'static str) {
        match self.method {
            _ if self.access == Access::Private => {
                (Verdict::Compatible, "nothing changes for its users, who never link to it")
            }
            Some((_, method)) if method.is_deleted || method.is_defaulted => {
                (Verdict::Compatible, "nothing changes for old code")
            }
            _ => (Verdict::SourceOnly, "old programs run as before, but their code may no longer compile"),
        }
    }

    pub(super) fn removal(&self) -> Fact {
        let (verdict, why) =
            if self.is_linked() { (Verdict::Breaking, UNLINKED) } else { self.harmless_loss() };
        Fact::new(verdict, "it was removed".to_owned(), why)
    }

    pub(super) fn label(&self) -> String {
        self.model.name_in(self.scope, self.name) + &self.parameters(self.ty)
    }
}

fn function_in(model: &Model, ty: TypeId) -> Option<&FunctionType> {
    let Type::Function(function) = &model[without_aliases(model, ty)] else { return None };
    Some(function)
}

/// `(int, char *) const`, or nothing for a variable.
pub(super) fn parameter_list(model: &Model, ty: TypeId) -> String {
    let Some(function) = function_in(model, ty) else { return String::new() };
    let names = function
        .parameters
        .iter()
        .map(|&it| model.type_name(it))
        .chain(function.is_variadic.then(|| "...".to_owned()));
    let reference =
        function.ref_kind.map_or("", |it| if it == cxxray_model::RefKind::Lvalue { " &" } else { " &&" });
    format!(
        "({}){}{reference}",
        names.collect::<Vec<_>>().join(", "),
        if function.qualifiers.is_const { " const" } else { "" }
    )
}
