//! The size and alignment of a type, and the doubts that come with them.

use cxxray_model::{
    AlignmentRequest, Attributes, Builtin, Decl, Model, RecordId, Type, TypeId, Unresolved, UnresolvedCause,
};

use crate::{Abi, Doubt, DoubtCause, Layouts, RecordLayout, SizeAlign, Supplied, microsoft};

/// Sums of a few such sizes, counted in bits, still fit in 64 bits.
pub(crate) const MAX_BYTES: u64 = 1 << 56;
/// More would only repeat the same news.
const MAX_DOUBTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Measure {
    pub(crate) room: SizeAlign,
    /// The alignment without what the outermost typedefs ask for.
    pub(crate) plain_align: u64,
    /// Whether an attribute on a typedef, enum or record fixes the alignment.
    pub(crate) is_align_required: bool,
}

impl From<SizeAlign> for Measure {
    fn from(room: SizeAlign) -> Self {
        Self { room, plain_align: room.align, is_align_required: false }
    }
}

/// Measures the types in one record, and gathers what it has to doubt.
pub(crate) struct Measurer<'a> {
    pub model: &'a Model,
    pub layouts: &'a Layouts,
    /// The record and member that new doubts are about.
    pub(crate) subject: Option<Decl>,
    pub member: Option<&'a str>,
    doubts: Vec<Doubt>,
    /// The indices of the overrides that were used.
    pub(crate) typed: Vec<usize>,
    /// Guards against `alignas` types that name each other.
    depth: usize,
}

impl<'a> Measurer<'a> {
    pub(crate) fn new(model: &'a Model, layouts: &'a Layouts) -> Self {
        Self {
            model,
            layouts,
            subject: None,
            member: None,
            doubts: layouts.general_doubts.clone(),
            typed: Vec::new(),
            depth: 0,
        }
    }

    pub(crate) fn into_doubts(self) -> Vec<Doubt> {
        self.doubts
    }

    pub(crate) fn doubt(&mut self, cause: DoubtCause) {
        self.add(Doubt { subject: self.subject, member: self.member.map(str::to_owned), cause });
    }

    /// Notes why there is no answer.
    pub(crate) fn give_up<T>(&mut self, cause: DoubtCause) -> Option<T> {
        self.doubts.insert(0, Doubt { subject: self.subject, member: self.member.map(str::to_owned), cause });
        None
    }

    fn add(&mut self, doubt: Doubt) {
        if self.doubts.len() < MAX_DOUBTS && !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// Notes that an override is used, and returns its value.
    pub(crate) fn rest_on(&mut self, (index, bytes): (usize, u64)) -> u64 {
        if !self.typed.contains(&index) {
            self.typed.push(index);
        }
        bytes
    }

    /// The layout of a record that is held by value. Its doubts become ours.
    pub(crate) fn held(&mut self, id: RecordId) -> Option<&'a RecordLayout> {
        let entry = &self.layouts.entries[id];
        match (&entry.layout, entry.doubts.first()) {
            (Some(_), _) => entry.doubts.iter().for_each(|doubt| self.add(doubt.clone())),
            (None, Some(gravest)) => self.doubts.insert(0, gravest.clone()),
            (None, None) => return self.give_up(DoubtCause::Invalid),
        }
        entry.typed.iter().for_each(|&index| _ = self.rest_on((index, 0)));
        entry.layout.as_ref()
    }

    pub(crate) fn measure(&mut self, ty: TypeId) -> Option<Measure> {
        let layers: Vec<TypeId> = self.model.layers(ty).collect();
        let (&core, wrappers) = layers.split_last()?;
        let core = match self.model[core] {
            Type::Builtin(builtin) if builtin != Builtin::Void => {
                self.measure_builtin(self.layouts.builtin_in(self.model, ty, builtin)).into()
            }
            _ => self.measure_core(core)?,
        };
        wrappers.iter().rev().try_fold(core, |inner, &wrapper| self.wrap(wrapper, inner))
    }

    fn measure_core(&mut self, ty: TypeId) -> Option<Measure> {
        let (model, target) = (self.model, &self.layouts.target);
        let room = match model[ty] {
            Type::Builtin(Builtin::Void) | Type::Function(_) => return self.give_up(DoubtCause::NoSize(ty)),
            Type::SizedPointer(_, bytes) => SizeAlign::natural(bytes.into()),
            Type::MemberPointer { class, pointee } => {
                let is_method = matches!(model.shape(pointee), Type::Function(_));
                if let Type::Unresolved(_) = model.shape(pointee) {
                    return self.give_up(DoubtCause::Unresolved(model.unqualified(pointee)));
                }
                match target.abi {
                    Abi::Itanium => {
                        SizeAlign { size: target.pointer_bytes << u8::from(is_method), ..target.pointer() }
                    }
                    Abi::Microsoft => microsoft::member_pointer(self, class, is_method)?,
                }
            }
            Type::Enum(id) => {
                let Some(builtin) = self.layouts.enum_type(model, id) else {
                    return self.give_up(DoubtCause::NoSize(ty));
                };
                let room = self.aligned_by(Decl::Enum(id), target.builtin(builtin).into())?;
                return Some(Measure { plain_align: room.room.align, ..room });
            }
            Type::Record(id) => {
                let layout = self.held(id)?;
                let is_align_required = !model[id].header.attributes.alignments.is_empty();
                return Some(Measure {
                    is_align_required,
                    ..SizeAlign { size: layout.size, align: layout.align }.into()
                });
            }
            Type::Unresolved(_) if let Some(id) = self.stand_in(ty) => {
                return self.measure_core(model[id].header.ty);
            }
            Type::Unresolved(_) => return self.give_up(DoubtCause::Unresolved(ty)),
            _ => target.pointer(),
        };
        Some(room.into())
    }

    /// One of the records that an ambiguous type may be, if it cannot matter to a layout which it is.
    pub(crate) fn stand_in(&self, ty: TypeId) -> Option<RecordId> {
        let model = self.model;
        let Type::Unresolved(Unresolved { cause: UnresolvedCause::Ambiguous(candidates), .. }) =
            model.shape(ty)
        else {
            return None;
        };
        let facts = |&candidate: &TypeId| {
            let id = model.as_record(candidate)?;
            let (entry, traits) = (&self.layouts.entries[id], model.traits(id));
            // Which class an empty subobject has decides where its neighbours may go.
            let layout =
                entry.layout.as_ref().filter(|layout| layout.largest_empty == 0 && !traits.is_empty)?;
            let sizes = [layout.size, layout.align, layout.data_size, layout.base_size];
            Some((sizes, layout.microsoft, traits.is_pod, &model[id].header.attributes, &entry.doubts))
        };
        let first = facts(candidates.first()?)?;
        model.as_record(candidates[0]).filter(|_| candidates.iter().all(|other| facts(other) == Some(first)))
    }

    fn measure_builtin(&mut self, builtin: Builtin) -> SizeAlign {
        let target = &self.layouts.target;
        if matches!(builtin, Builtin::BitInt { bits: 65.., .. }) && !target.name.contains("86") {
            self.doubt(DoubtCause::Unsaid(
                "the alignment of a wide _BitInt, which varies with clang's version; 8 is assumed",
            ));
        }
        target.builtin(builtin)
    }

    fn wrap(&mut self, wrapper: TypeId, inner: Measure) -> Option<Measure> {
        let target = &self.layouts.target;
        let SizeAlign { size, align } = inner.room;
        let room = match self.model[wrapper] {
            Type::Alias(id) => return self.aligned_by(Decl::Alias(id), inner),
            Type::Array(_, length) => {
                let mut size = self.bounded(size.checked_mul(length.unwrap_or(0)))?;
                if target.abi == Abi::Itanium || target.pointer_bytes == 8 {
                    size = size.next_multiple_of(align);
                }
                return Some(Measure { room: SizeAlign { size, align }, plain_align: align, ..inner });
            }
            Type::Vector(element, lanes) => {
                let is_bits = *self.model.shape(element) == Type::Builtin(Builtin::Bool);
                let size = if is_bits { Some(lanes.div_ceil(8)) } else { size.checked_mul(lanes) };
                let size = self.bounded(size)?.next_power_of_two();
                SizeAlign { size, align: size.min(target.max_vector_align) }
            }
            Type::Complex(_) => SizeAlign { size: self.bounded(size.checked_mul(2))?, align },
            Type::Atomic(_) if size == 0 => SizeAlign { size: 1, align },
            Type::Atomic(_) if size <= target.max_atomic_bytes => {
                SizeAlign::natural(size.next_power_of_two())
            }
            Type::Atomic(_) => inner.room,
            _ => return Some(inner),
        };
        Some(room.into())
    }

    fn bounded(&mut self, bytes: Option<u64>) -> Option<u64> {
        bytes.filter(|&bytes| bytes <= MAX_BYTES).or_else(|| self.give_up(DoubtCause::TooLarge))
    }

    /// An attribute on a typedef or an enum sets the alignment, and can lower it too.
    fn aligned_by(&mut self, decl: Decl, natural: Measure) -> Option<Measure> {
        let attributes = &self.model.header(decl).attributes;
        let around = (self.subject.replace(decl), self.member.take());
        let requested = self.requested_align(attributes);
        (self.subject, self.member) = around;
        Some(match requested? {
            0 => natural,
            align => {
                Measure { room: SizeAlign { align, ..natural.room }, is_align_required: true, ..natural }
            }
        })
    }

    /// The largest alignment that the attributes of the current subject ask for, or 0.
    pub(crate) fn requested_align(&mut self, attributes: &Attributes) -> Option<u64> {
        attributes
            .alignments
            .iter()
            .try_fold(0, |largest, &request| Some(self.alignment(request)?.max(largest)))
    }

    fn alignment(&mut self, request: AlignmentRequest) -> Option<u64> {
        match request {
            AlignmentRequest::Bytes(bytes) if bytes == 0 || bytes.is_power_of_two() => {
                self.bounded(Some(bytes))
            }
            AlignmentRequest::Bytes(_) => self.give_up(DoubtCause::Invalid),
            AlignmentRequest::Largest => Some(self.layouts.target.largest_align),
            AlignmentRequest::OfType(_) if self.depth > 16 => self.give_up(DoubtCause::Invalid),
            AlignmentRequest::OfType(ty) => {
                // `alignof` a reference is that of what it refers to.
                let ty = if let Type::Reference(_, referent) = *self.model.shape(ty) { referent } else { ty };
                self.depth += 1;
                let measure = self.measure(ty);
                self.depth -= 1;
                measure.map(|measure| measure.room.align)
            }
            AlignmentRequest::OfUnsaidType(_) => {
                let mut supplied = self.layouts.settings.supplied(self.model, self.subject?, self.member);
                let typed = supplied.find_map(|(index, it)| {
                    if let Supplied::Align(bytes) = it { Some((index, bytes)) } else { None }
                });
                let typed = typed.map(|typed| self.rest_on(typed));
                if typed.is_none() {
                    self.doubt(DoubtCause::AlignasType);
                }
                self.bounded(typed.or(Some(0)))
            }
        }
    }
}

/// The records that must be laid out before `id`.
pub(crate) fn needed_records(model: &Model, id: RecordId) -> Vec<RecordId> {
    let Some(definition) = &model[id].definition else { return Vec::new() };
    let attributes =
        definition.fields.iter().map(|field| &field.attributes).chain([&model[id].header.attributes]);
    let aligned_like =
        attributes.flat_map(|attributes| &attributes.alignments).filter_map(|request| match *request {
            AlignmentRequest::OfType(ty) if let Type::Reference(_, referent) = *model.shape(ty) => {
                Some(referent)
            }
            AlignmentRequest::OfType(ty) => Some(ty),
            _ => None,
        });
    let mut needed = Vec::new();
    for ty in model.held_types(id).chain(aligned_like) {
        match model.layers(model.canonical(ty)).last().map(|core| &model[core]) {
            Some(&Type::Record(id)) => needed.push(id),
            Some(Type::Unresolved(it)) if let UnresolvedCause::Ambiguous(candidates) = &it.cause => {
                needed.extend(candidates.iter().filter_map(|&candidate| model.held_record(candidate)));
            }
            _ => {}
        }
    }
    needed
}
