//! Which virtual function overrides which. The dump marks neither that nor an override without a keyword.

use rustc_hash::FxHashSet;

use crate::{FunctionType, Method, MethodKind, Model, RecordId, Type, needs_first};

/// A virtual function of a class, as one of its objects has it.
#[derive(Clone, Debug)]
pub struct VirtualFunction<'a> {
    /// The declaration that first makes it virtual.
    pub method: &'a Method,
    /// The class of that declaration.
    pub introduced_by: RecordId,
    /// The classes that override it, bases before the classes derived from them.
    pub overridden_by: Vec<RecordId>,
    /// Whether the last of these declarations is `= 0`.
    pub is_pure: bool,
}

impl Model {
    /// `id` and all its bases, direct or not. Each comes once, and after its own bases.
    pub fn with_ancestors(&self, id: RecordId) -> Vec<RecordId> {
        needs_first([id], |class| self.bases(class).map(|(base, _)| base).collect())
    }

    /// The virtual functions of a class, its own and those that it inherits.
    pub fn virtual_functions(&self, id: RecordId) -> Vec<VirtualFunction<'_>> {
        let mut functions: Vec<VirtualFunction> = Vec::new();
        for class in self.with_ancestors(id).into_iter().filter(|&class| self.traits(class).is_polymorphic) {
            let ancestors: FxHashSet<RecordId> = self.with_ancestors(class).into_iter().collect();
            let inherited = functions.len();
            for function in
                functions.iter_mut().filter(|function| ancestors.contains(&function.introduced_by))
            {
                let own =
                    self.methods(class).iter().find(|method| self.can_override(method, function.method));
                // A destructor that is not written is still there, and overrides.
                if own.is_some() || function.method.kind == MethodKind::Destructor {
                    function.overridden_by.push(class);
                    function.is_pure = own.is_some_and(|method| method.is_pure);
                }
            }
            for method in self.methods(class).iter().filter(|method| method.is_marked_virtual) {
                let overrides = |known: &VirtualFunction| {
                    known.overridden_by.last() == Some(&class) && self.can_override(method, known.method)
                };
                if !functions[..inherited].iter().any(overrides) {
                    let (overridden_by, is_pure) = (Vec::new(), method.is_pure);
                    functions.push(VirtualFunction { method, introduced_by: class, overridden_by, is_pure });
                }
            }
        }
        functions
    }

    /// Whether a method of the class `id` is marked `virtual`, or overrides one that is.
    #[doc(hidden)]
    pub fn is_virtual(&self, id: RecordId, method: &Method) -> bool {
        let mut family = self.with_ancestors(id).into_iter().flat_map(|class| self.methods(class));
        method.is_marked_virtual
            || family.any(|other| other.is_marked_virtual && self.can_override(method, other))
    }

    /// Whether every method of a class and its bases that shares its name with another has resolved parameters.
    #[doc(hidden)]
    pub fn are_overrides_certain(&self, id: RecordId) -> bool {
        let family = self.with_ancestors(id);
        let inherited = || family.iter().filter(|&&class| class != id).flat_map(|&class| self.methods(class));
        let is_resolved = |method: &Method| {
            method.ty.is_none()
                || self
                    .function_type(method)
                    .is_some_and(|it| it.parameters.iter().all(|&ty| self.types.is_resolved(ty)))
        };
        self.methods(id).iter().all(|own| {
            let mut namesakes = inherited().filter(|other| other.is_marked_virtual && other.name == own.name);
            namesakes.all(|other| is_resolved(own) && is_resolved(other))
        })
    }

    /// What a method takes and returns, if that is known.
    pub fn function_type(&self, method: &Method) -> Option<&FunctionType> {
        match self.shape(method.ty?) {
            Type::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The class that a method returns a pointer or reference to, which an override may narrow.
    #[doc(hidden)]
    pub fn returned_class(&self, method: &Method) -> Option<RecordId> {
        match *self.shape(self.function_type(method)?.result) {
            Type::Pointer(class) | Type::Reference(_, class) => self.as_record(class),
            _ => None,
        }
    }

    /// Whether `method` overrides `base`, provided that this is a virtual function of one of its bases.
    #[doc(hidden)]
    pub fn can_override(&self, method: &Method, base: &Method) -> bool {
        match (method.kind, base.kind, self.function_type(method), self.function_type(base)) {
            (MethodKind::Destructor, MethodKind::Destructor, ..) => true,
            (MethodKind::Instance, MethodKind::Instance, Some(ours), Some(theirs)) => {
                method.name == base.name
                    && ours.parameters == theirs.parameters
                    && (ours.is_variadic, ours.qualifiers, ours.ref_kind)
                        == (theirs.is_variadic, theirs.qualifiers, theirs.ref_kind)
            }
            (MethodKind::Instance, MethodKind::Instance, ..) => {
                method.name == base.name && method.signature == base.signature
            }
            _ => false,
        }
    }
}
