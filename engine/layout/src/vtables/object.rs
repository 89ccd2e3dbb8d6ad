//! A complete object as both ABIs see it: its bases, the virtual functions that each declares, and their overriders.

use cxxray_model::{Method, MethodKind, Model, Qualifiers, RecordId, RefKind, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Adjustment, Slot, SlotKind};
use crate::{Layouts, RecordLayout};

const MAX_SUBOBJECTS: usize = 10_000;

/// The complete object comes first, and each subobject before the bases that are first met in it.
pub(super) struct Object<'a> {
    pub(super) model: &'a Model,
    layouts: &'a Layouts,
    pub(super) parts: Vec<Subobject<'a>>,
    pub(super) is_assumed: bool,
    shared: FxHashMap<RecordId, usize>,
    /// The declarations of each signature, bases first.
    declarations: Vec<Vec<Function>>,
}

/// The complete object, a virtual base, or a base that has a table.
pub(super) struct Subobject<'a> {
    pub(super) class: RecordId,
    pub(super) layout: &'a RecordLayout,
    pub(super) offset: u64,
    /// The virtual base or complete object that it lies in at a fixed offset.
    pub(super) root: usize,
    pub(super) is_virtual: bool,
    /// Its direct bases, in declaration order.
    pub(super) bases: Vec<usize>,
    /// The virtual functions of its class, in declaration order.
    pub(super) functions: Vec<Function>,
    /// The index after those first met in it.
    end: usize,
}

/// A virtual function as one subobject declares it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Function {
    pub(super) part: usize,
    pub(super) method: Option<usize>,
    /// Functions that can override each other share this number.
    pub(super) signature: usize,
    pub(super) is_override: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Signature<'a> {
    Destructor,
    Resolved(&'a str, &'a [TypeId], bool, Qualifiers, Option<RefKind>),
    Spelled(&'a str, &'a str),
}

impl<'a> Object<'a> {
    pub(super) fn of(model: &'a Model, layouts: &'a Layouts, id: RecordId) -> Option<Self> {
        let (parts, shared, declarations) = Default::default();
        let mut object = Self { model, layouts, parts, is_assumed: false, shared, declarations };
        let bases_first = object.find_parts(id)?;
        object.find_functions(&bases_first);
        Some(object)
    }

    fn find_parts(&mut self, id: RecordId) -> Option<Vec<usize>> {
        let (model, whole) = (self.model, self.layouts.record(id)?);
        let virtual_offsets: FxHashMap<_, _> =
            whole.virtual_bases.iter().map(|it| (it.record, it.offset)).collect();
        self.add(id, 0, None)?;
        let (mut open, mut bases_first) = (vec![(0, model.bases(id))], Vec::new());
        while let Some((derived, bases)) = open.last_mut() {
            let derived = *derived;
            let Some((class, base)) = bases.next() else {
                self.parts[derived].end = self.parts.len();
                bases_first.extend(open.pop().map(|it| it.0));
                continue;
            };
            let (holder, count) = (&self.parts[derived], self.parts.len());
            let index = match self.shared.get(&class) {
                Some(&known) if base.is_virtual => known,
                _ if base.is_virtual => {
                    self.shared.insert(class, count);
                    self.add(class, *virtual_offsets.get(&class)?, None)?
                }
                _ if !self.has_table(class) => continue,
                _ => {
                    let within = holder.layout.bases.iter().find(|it| it.record == class)?.offset;
                    self.add(class, holder.offset + within, Some(holder.root))?
                }
            };
            self.parts[derived].bases.push(index);
            if index == count {
                open.push((index, model.bases(class)));
            }
        }
        Some(bases_first)
    }

    fn add(&mut self, class: RecordId, offset: u64, root: Option<usize>) -> Option<usize> {
        let index = Some(self.parts.len()).filter(|&count| count < MAX_SUBOBJECTS)?;
        self.parts.push(Subobject {
            class,
            layout: self.layouts.record(class)?,
            offset,
            root: root.unwrap_or(index),
            is_virtual: root.is_none() && index > 0,
            bases: Vec::new(),
            functions: Vec::new(),
            end: index + 1,
        });
        Some(index)
    }

    fn has_table(&self, class: RecordId) -> bool {
        self.model.traits(class).is_polymorphic
            || self.layouts.record(class).is_some_and(|it| !it.virtual_bases.is_empty())
    }

    fn find_functions(&mut self, bases_first: &[usize]) {
        let model = self.model;
        let mut numbers = FxHashMap::default();
        // For each name: the first class that has a virtual function of it, and whether one is not resolved.
        let mut names: FxHashMap<&str, (RecordId, bool)> = FxHashMap::default();
        for &part in bases_first {
            let class = self.parts[part].class;
            if !model.traits(class).is_polymorphic {
                continue;
            }
            let methods = model.methods(class);
            let unwritten = methods.iter().all(|it| it.kind != MethodKind::Destructor).then_some(None);
            for index in (0..methods.len()).map(Some).chain(unwritten) {
                let method = index.map(|index| &methods[index]);
                let Some(key) = method.map_or(Some(Signature::Destructor), |it| signature(model, it)) else {
                    continue;
                };
                let is_spelled = matches!(key, Signature::Spelled(..));
                let count = numbers.len();
                let signature = *numbers.entry(key).or_insert(count);
                self.declarations.resize(numbers.len(), Vec::new());
                let is_override = self.declarations[signature].iter().any(|it| self.contains(part, it.part));
                if let Some(&(first, was_spelled)) = method.and_then(|it| names.get(it.name.as_str())) {
                    self.is_assumed |= first != class && (is_spelled || was_spelled) && !is_override;
                }
                if is_override || method.is_some_and(|it| it.is_marked_virtual) {
                    let function = Function { part, method: index, signature, is_override };
                    self.declarations[signature].push(function);
                    self.parts[part].functions.push(function);
                    method.inspect(|it| names.entry(&it.name).or_insert((class, false)).1 |= is_spelled);
                }
            }
        }
    }

    /// Whether `inner` is `outer` or one of its bases.
    pub(super) fn contains(&self, outer: usize, inner: usize) -> bool {
        let root = &self.parts[self.parts[inner].root];
        (outer..self.parts[outer].end).contains(&inner)
            || root.is_virtual
                && self.parts[outer].layout.virtual_bases.iter().any(|it| it.record == root.class)
    }

    pub(super) fn virtual_base(&self, class: RecordId) -> Option<usize> {
        self.shared.get(&class).copied()
    }

    /// The base that a subobject's class shares its vtable pointer with. A virtual one may lie elsewhere here.
    pub(super) fn primary_base(&self, part: usize) -> Option<usize> {
        let Subobject { layout, bases, .. } = &self.parts[part];
        let Some(primary) = layout.bases.iter().find(|it| it.is_primary) else {
            return self.virtual_base(layout.primary_virtual_base()?);
        };
        bases.iter().copied().find(|&it| self.parts[it].class == primary.record && !self.parts[it].is_virtual)
    }

    /// Every declaration that `function` may override or be overridden by.
    pub(super) fn namesakes(&self, function: Function) -> impl Iterator<Item = Function> {
        self.declarations[function.signature].iter().copied()
    }

    /// What a call of `function` runs, if `whole` were the complete object.
    pub(super) fn overrider(&self, function: Function, whole: usize) -> Function {
        let later = self.namesakes(function).filter(|it| self.contains(whole, it.part));
        let later = later.filter(|it| self.contains(it.part, function.part));
        later.fold(function, |best, other| if self.contains(other.part, best.part) { other } else { best })
    }

    pub(super) fn declaration(&self, function: Function) -> Option<&'a Method> {
        self.model.methods(self.parts[function.part].class).get(function.method?)
    }

    pub(super) fn is_destructor(&self, function: Function) -> bool {
        self.declaration(function).is_none_or(|it| it.kind == MethodKind::Destructor)
    }

    pub(super) fn is_pure(&self, function: Function) -> bool {
        self.declaration(function).is_some_and(|it| it.is_pure)
    }

    pub(super) fn distance(&self, from: usize, to: usize) -> i64 {
        self.parts[to].offset.cast_signed() - self.parts[from].offset.cast_signed()
    }

    /// The slot made for `function`, in which `overrider` is called with `this` as it comes.
    pub(super) fn slot(&self, function: Function, overrider: Function, kind: SlotKind) -> Slot {
        let is_called = kind != SlotKind::Unused && !self.is_pure(overrider);
        Slot {
            introduced_by: self.parts[function.part].class,
            overrider: self.parts[overrider.part].class,
            method: overrider.method,
            kind,
            this: Adjustment::default(),
            result: if is_called {
                self.result_adjustment(overrider, function)
            } else {
                Adjustment::default()
            },
        }
    }

    /// What turns the result of `overrider` into that of `function`.
    pub(super) fn result_adjustment(&self, overrider: Function, function: Function) -> Adjustment {
        let returned = |function| self.model.returned_class(self.declaration(function)?);
        let Some((derived, base)) = returned(overrider).zip(returned(function)) else {
            return Adjustment::default();
        };
        let (mut pending, mut seen) = (vec![(derived, Adjustment::default())], FxHashSet::default());
        while let Some((class, so_far)) = pending.pop() {
            if class == base {
                return so_far;
            }
            let Some(layout) = self.layouts.record(class).filter(|_| seen.insert(class)) else { continue };
            let step = |(inner, _)| match layout.bases.iter().find(|it| it.record == inner) {
                Some(at) => (inner, Adjustment { bytes: so_far.bytes + at.offset.cast_signed(), ..so_far }),
                None => (inner, Adjustment { bytes: 0, virtual_base: Some(inner) }),
            };
            pending.extend(self.model.bases(class).map(step).collect::<Vec<_>>().into_iter().rev());
        }
        Adjustment::default()
    }
}

/// Nothing, for a method that cannot have a slot.
fn signature<'a>(model: &'a Model, method: &'a Method) -> Option<Signature<'a>> {
    let resolved =
        model.function_type(method).filter(|it| it.parameters.iter().all(|&ty| model.types.is_resolved(ty)));
    match (method.kind, resolved) {
        _ if method.is_consteval => None,
        (MethodKind::Destructor, _) => Some(Signature::Destructor),
        (MethodKind::Instance, Some(it)) => Some(Signature::Resolved(
            &method.name,
            &it.parameters,
            it.is_variadic,
            it.qualifiers,
            it.ref_kind,
        )),
        (MethodKind::Instance, None) => Some(Signature::Spelled(&method.name, &method.signature)),
        _ => None,
    }
}
