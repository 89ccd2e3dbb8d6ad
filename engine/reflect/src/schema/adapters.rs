//! The types that are saved as other, plain ones.

use cxxray_model::{Argument, Builtin, Decl, Id, Model, RecordId, Scope, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::globals::Address;
use super::naming::{dictionary_name, outermost_namespace};
use super::{AdaptedRef, Container, CppName, Kind, Reason, Schema, Sequence, TypeRef};

/// The value that Eigen gives a dimension which is chosen at run time.
const EIGEN_DYNAMIC: i128 = -1;

/// A type that is saved as another.
#[derive(Clone, Debug)]
pub struct Adaptation {
    /// The type itself.
    pub ty: TypeRef,
    /// What it is saved as.
    pub plain: TypeRef,
    /// Its name in the type dictionary.
    pub name: String,
    /// How generated code names it.
    pub cpp: CppName,
    /// What converts between the two.
    pub adapter: Adapter,
    /// For a duration or a time point, the seconds in a tick, as a fraction.
    pub tick: Option<[u64; 2]>,
}

impl Adaptation {
    /// The code that alone knows what a new value holds, unless that is a blank plain form.
    pub fn unknown_constructor(&self) -> Option<String> {
        matches!(self.adapter, Adapter::Streamed | Adapter::User(_))
            .then(|| format!("the constructor of {}", self.name))
    }
}

/// What converts a type to its plain form and back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Adapter {
    /// The runtime's class template of this name, under which a new value has a blank plain form.
    Standard(&'static str),
    /// The text that a random engine or distribution writes to a stream. An empty one changes nothing.
    Streamed,
    /// The name of one of these functions.
    Functions(Vec<Address>),
    /// This specialization of `cxxray::Adapter`.
    User(RecordId),
}

/// For each type that has an adapter of the user's, that adapter and its plain type.
pub(super) type UserAdapters = FxHashMap<TypeId, (RecordId, TypeId)>;

pub(super) fn user_adapters(model: &Model) -> UserAdapters {
    let adapter = |(_, alias): (_, &cxxray_model::Alias)| {
        let Scope::Record(id) = alias.header.scope else { return None };
        let header = &model[id].header;
        let is_adapter = alias.header.name == "Plain"
            && header.name == "Adapter"
            && outermost_namespace(model, header.scope) == "cxxray";
        let adapted = first_type(model, id).filter(|_| is_adapter)?;
        Some((model.unqualified(adapted), (id, alias.target)))
    };
    let all: UserAdapters = model.aliases().filter_map(adapter).collect();
    all.iter().filter(|(ty, it)| !holds(model, &all, it.1, **ty)).map(|(&ty, &it)| (ty, it)).collect()
}

/// Whether a new value of a plain type would hold one of `wanted`, and so never end.
fn holds(model: &Model, adapters: &UserAdapters, plain: TypeId, wanted: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![plain], FxHashSet::default());
    while let Some(ty) = pending.pop().map(|ty| model.unqualified(ty)) {
        match (adapters.get(&ty), model.shape(ty)) {
            _ if !seen.insert(ty) => {}
            (Some(adapter), _) => pending.push(adapter.1),
            (_, &Type::Array(element, _)) => pending.push(element),
            (_, &Type::Record(id)) => pending.extend(model.held_types(id)),
            _ => {}
        }
    }
    seen.contains(&wanted)
}

impl Builder<'_> {
    /// The type of `ty`, if that is saved as another.
    pub(super) fn adapted(&mut self, ty: TypeId, held: Option<&CppName>) -> Result<Option<TypeRef>, Reason> {
        let (model, ty) = (self.model, self.model.unqualified(ty));
        if let Some(&known) = self.schema.by_adapted.get(&ty) {
            return known.map(Some).ok_or(Reason::UnresolvedType);
        }
        let conversion = if let Some(&(id, plain)) = self.schema.user_adapters.get(&ty) {
            // Its plain type may be a container of itself.
            self.schema.by_adapted.insert(ty, None);
            Some((Adapter::User(id), self.classify(plain, None)?))
        } else if let Type::Pointer(function) = model[ty]
            && let Type::Function(function) = model.shape(function)
        {
            Some((
                Adapter::Functions(Address::of_functions(model, function)),
                self.schema.intern(Kind::String),
            ))
        } else {
            model.as_record(ty).map_or(Ok(None), |id| self.library_conversion(id))?
        };
        let Some((adapter, plain)) = conversion else { return Ok(None) };
        let decl = model.as_record(ty).map(Decl::Record);
        // Through a member, the name holds on every target: `int64_t` is not always `long`.
        let cpp = match (held, decl) {
            (Some(held), _) => held.derive(|ty| format!("::std::remove_cv_t<{ty}>")),
            (None, Some(decl)) => CppName::of(model, decl)?,
            (None, None) => CppName::of_type(model, ty)?,
        };
        let name = decl.map_or_else(|| model.type_name(ty), |decl| dictionary_name(model, decl));
        let tick = model
            .as_record(ty)
            .filter(|_| matches!(adapter, Adapter::Standard(_)))
            .and_then(|id| tick_of(model, id));
        let adapted = self.schema.intern(Kind::Adapted(AdaptedRef::new(self.schema.adaptations.len())));
        self.schema.adaptations.push(Adaptation { ty: adapted, plain, name, cpp, adapter, tick });
        self.schema.origins.insert(adapted, ty);
        self.schema.by_adapted.insert(ty, Some(adapted));
        Ok(Some(adapted))
    }

    fn library_conversion(&mut self, id: RecordId) -> Result<Option<(Adapter, TypeRef)>, Reason> {
        let model = self.model;
        let header = &model[id].header;
        let arguments = model[id].specialization.as_ref().map_or(&[][..], |it| &it.arguments);
        let is_dynamic = |it: &Argument| matches!(it, Argument::Integer { value: EIGEN_DYNAMIC, .. });
        let is_one = |it: &Argument| matches!(it, Argument::Integer { value: 1, .. });
        let (name, kind) = match (outermost_namespace(model, header.scope), header.name.as_str(), arguments) {
            ("std", "duration", &[Argument::Type(count), _]) => {
                return Ok(Some((Adapter::Standard("DurationAdapter"), self.number(count)?)));
            }
            ("std", "time_point", &[_, Argument::Type(duration)]) => {
                let count = model.as_record(duration).and_then(|id| first_type(model, id));
                let count = self.number(count.ok_or(Reason::UnresolvedType)?)?;
                return Ok(Some((Adapter::Standard("TimePointAdapter"), count)));
            }
            ("std", "complex", &[Argument::Type(part)]) => {
                ("ComplexAdapter", Kind::StdArray(self.number(part)?, 2))
            }
            ("std", "bitset", &[Argument::Integer { value, .. }]) => {
                let length = value.try_into().map_err(|_| Reason::UnknownLength)?;
                ("BitsetAdapter", Kind::StdArray(self.schema.intern(Kind::Bool), length))
            }
            ("std", "valarray", &[Argument::Type(element)]) => ("ValarrayAdapter", self.vector(element)?),
            ("std", "path", []) => ("PathAdapter", Kind::String),
            ("std", name, _) if name.ends_with("_engine") || name.ends_with("_distribution") => {
                return Ok(Some((Adapter::Streamed, self.schema.intern(Kind::String))));
            }
            ("Eigen", "Matrix" | "Array", [Argument::Type(scalar), rows, columns, ..])
                if is_dynamic(rows) || is_dynamic(columns) =>
            {
                let values = self.vector(*scalar)?;
                if is_one(rows) || is_one(columns) {
                    ("EigenVectorAdapter", values)
                } else {
                    let count = self.schema.intern(Kind::Integer(Builtin::LongLong));
                    ("EigenMatrixAdapter", Kind::Tuple(vec![count, count, self.schema.intern(values)]))
                }
            }
            _ => return Ok(None),
        };
        Ok(Some((Adapter::Standard(name), self.schema.intern(kind))))
    }

    fn number(&mut self, ty: TypeId) -> Result<TypeRef, Reason> {
        if matches!(self.model.shape(ty), Type::Builtin(_)) {
            self.classify(ty, None)
        } else {
            Err(Reason::LibraryType)
        }
    }

    fn vector(&mut self, element: TypeId) -> Result<Kind, Reason> {
        Ok(Kind::Sequence(Container::standard(Sequence::Vector), self.classify(element, None)?))
    }
}

fn tick_of(model: &Model, id: RecordId) -> Option<[u64; 2]> {
    match (model[id].header.name.as_str(), &model[id].specialization.as_ref()?.arguments[..]) {
        ("time_point" | "duration", &[_, Argument::Type(inner)]) => tick_of(model, model.as_record(inner)?),
        ("ratio", &[Argument::Integer { value: above, .. }, Argument::Integer { value: below, .. }]) => {
            let fraction = [above.try_into().ok()?, below.try_into().ok()?];
            Some(fraction.map(|part: u64| part / common_divisor(fraction[0], fraction[1])))
        }
        _ => None,
    }
}

pub(crate) fn common_divisor(left: u64, right: u64) -> u64 {
    if right == 0 { left.max(1) } else { common_divisor(right, left % right) }
}

fn first_type(model: &Model, id: RecordId) -> Option<TypeId> {
    model[id].specialization.as_ref()?.arguments.first()?.as_type()
}

impl Schema {
    /// The types that are saved as others, in the order that they were reached.
    pub fn adaptations(&self) -> impl Iterator<Item = &Adaptation> {
        self.adaptations.iter().map(|(_, adaptation)| adaptation)
    }

    /// How a type is saved, if that is as another.
    pub fn adaptation(&self, ty: TypeRef) -> Option<&Adaptation> {
        match self[ty] {
            Kind::Adapted(id) => Some(&self[id]),
            Kind::Atomic(value) => self.adaptation(value),
            _ => None,
        }
    }

    /// The type that files show for one.
    pub fn plain(&self, ty: TypeRef) -> TypeRef {
        self.adaptation(ty).map_or(ty, |adaptation| self.plain(adaptation.plain))
    }

    /// Whether an adapted type occurs in the name of this one.
    pub fn mentions_adapted(&self, ty: TypeRef) -> bool {
        match self[ty] {
            Kind::Adapted(_) => true,
            Kind::Pointer(pointer) => self.mentions_adapted(pointer.target),
            Kind::Iterator(container) => self.mentions_adapted(container),
            _ => self.parts(ty).into_iter().any(|part| self.mentions_adapted(part)),
        }
    }
}
