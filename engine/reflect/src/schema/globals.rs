//! The variables that a program saves or points to, and the functions that it points to.

use cxxray_model::paths::is_installed;
use cxxray_model::{Access, Decl, FileId, FunctionType, Global, Location, Model, Type, TypeId};
use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::naming::{global_path, is_source_file, outermost_namespace};
use super::omission::is_stateless;
use super::{Annotations, CppName, Kind, Member, PointerFacts, Reason, Storage, TypeRef};

/// How generated code takes the address of a variable or function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// Its qualified name, such as `::sim::steel`.
    pub path: String,
    /// Its name for the linker, if the headers only declare it. The program may then have no definition.
    pub symbol: Option<String>,
    /// Where it is declared.
    pub location: Option<Location>,
}

impl Address {
    pub(super) fn of(model: &Model, global: &Global) -> Option<Self> {
        let is_in_header = global.location.is_some_and(|it| !is_source_file(&model[it.file].path));
        let is_usable = is_in_header && outermost_namespace(model, global.scope) != "cxxray";
        Some(Self {
            path: global_path(model, global).filter(|_| is_usable)?,
            symbol: Some(global.symbol.clone()).filter(|symbol| !symbol.is_empty()),
            location: global.location,
        })
    }

    /// The functions that a pointer to this type of function can lead to.
    pub(super) fn of_functions(model: &Model, wanted: &FunctionType) -> Vec<Self> {
        let fits = |global: &&Global| match model.shape(global.ty) {
            Type::Function(own) if own.is_noexcept && !wanted.is_noexcept => {
                (own.result, &own.parameters, own.is_variadic)
                    == (wanted.result, &wanted.parameters, wanted.is_variadic)
            }
            Type::Function(own) => own == wanted,
            _ => false,
        };
        model.globals().iter().filter(fits).filter_map(|global| Self::of(model, global)).collect()
    }
}

/// A variable at namespace scope.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Where it is.
    pub address: Address,
    /// Its type as declared.
    pub declared_type: TypeId,
    /// Whether every whole checkpoint holds it. Any other is written only if something points to it.
    pub is_state: bool,
    /// It as a static member that is named by its path, or why it is left out.
    pub member: Result<Member, Reason>,
}

impl Builder<'_> {
    /// Adds the variables of the roots' headers and of those with no types, then those that a pointer could lead to.
    pub(super) fn add_variables(&mut self, roots: &[Decl]) {
        let model = self.model;
        let file_of = |decl: Decl| Some(model.header(decl).location?.file);
        let chosen: FxHashSet<FileId> = roots.iter().copied().filter_map(file_of).collect();
        let with_types: FxHashSet<FileId> = model.decls().filter_map(file_of).collect();
        let is_state = |global: &&Global| {
            let is_in_scope = |file| chosen.contains(&file) || !with_types.contains(&file);
            global.location.is_some_and(|it| is_in_scope(it.file) && !is_installed(&model[it.file].path))
                && !global.is_internal
                && !model.qualifiers(global.ty).is_const
        };
        // A reference is another name for a variable.
        let is_variable =
            |it: &&Global| !matches!(model.shape(it.ty), Type::Function(_) | Type::Reference(..));
        let (state, others): (Vec<_>, Vec<_>) =
            model.globals().iter().filter(is_variable).partition(is_state);
        state.into_iter().for_each(|global| self.add_variable(global, true));
        self.add_derived_classes();

        let numbers = self.numbers_pointed_to();
        for global in others {
            let element = model.layers(global.ty).last().unwrap_or(global.ty);
            let may_be_pointed_to = match *model.shape(element) {
                Type::Record(id) => self.schema.find(Decl::Record(id)).is_some(),
                Type::Builtin(builtin) => Kind::of_builtin(builtin).is_ok_and(|kind| numbers.contains(&kind)),
                _ => false,
            };
            if may_be_pointed_to {
                self.add_variable(global, false);
            }
        }
    }

    fn numbers_pointed_to(&self) -> FxHashSet<Kind> {
        let target = |(_, kind): (TypeRef, &Kind)| match *kind {
            Kind::Pointer(pointer) if !self.schema.is_c_string(pointer) => {
                Some(self.schema[pointer.target].clone())
            }
            _ => None,
        };
        self.schema.kinds.iter().filter_map(target).collect()
    }

    fn add_variable(&mut self, global: &Global, is_state: bool) {
        let Some(address) = Address::of(self.model, global) else { return };
        let annotations = self.schema.side_file.annotate_named(&address.path, global.comment.as_ref());
        if annotations.io.is_none() {
            return;
        }
        let is_saved = annotations.io.save;
        let member = self.variable_member(global, &address, annotations);
        self.finish_pending();
        if member.is_ok() || (is_state && is_saved && !is_stateless(self.model, global.ty)) {
            let is_state = is_state && is_saved;
            self.schema.variables.push(Variable { address, declared_type: global.ty, is_state, member });
        }
    }

    fn variable_member(
        &mut self,
        global: &Global,
        address: &Address,
        mut annotations: Annotations,
    ) -> Result<Member, Reason> {
        if global.is_thread_local {
            return Err(Reason::ThreadLocal);
        }
        let held =
            CppName { path: format!("decltype({})", address.path), keyword: None, is_accessible: true };
        let ty = self.classify(global.ty, Some(&held))?;
        self.check_extent(ty, &Annotations::default())?;
        let is_const = self.model.qualifiers(global.ty).is_const;
        let scope = &address.path[..address.path.len() - global.name.len()];
        for name in annotations.former_names.iter_mut().filter(|name| !name.starts_with("::")) {
            name.insert_str(0, if name.contains("::") { "::" } else { scope });
        }
        annotations.io.restore &= !is_const;
        annotations.io.input &= !is_const;
        Ok(Member {
            name: address.path.clone(),
            ty,
            declared_type: global.ty,
            access: Access::Public,
            storage: Storage::Static,
            field_path: Vec::new(),
            alternative: None,
            is_const,
            initializer: None,
            pointer: PointerFacts::annotated(&annotations),
            annotations,
            location: global.location,
        })
    }
}
