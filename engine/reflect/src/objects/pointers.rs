//! What a pointer may point to, and keeping pointers true as objects come and go.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Address, Dictionary, Node, ObjectId, Objects, Place, Problem, Storage, Value};
use crate::schema::{Kind, Ownership, TypeRef};

impl Objects {
    /// Walks every object. `visit` says whether to go on into a value's parts.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&Place, Node<'a>) -> bool) {
        for (id, object) in self.iter() {
            Node::of(&self.dictionary, id, object).walk(&mut Place::of(id), &mut visit);
        }
    }

    /// Calls `visit` with each pointer or iterator that leads to an object.
    pub(crate) fn each_pointer<'a>(&'a self, mut visit: impl FnMut(&Place, Node<'a>, &'a Address)) {
        self.walk(|place, node| {
            node.value.address().into_iter().for_each(|address| visit(place, node, address));
            node.has_pointer_inside()
        });
    }

    /// Gives each pointer the new place of its target, or makes it null.
    pub(super) fn redirect(&mut self, new_place: impl Fn(&Place) -> Option<Place>) {
        self.rewrite_pointers(|_, _, address| match new_place(&address.place) {
            Some(place) if place == address.place => None,
            Some(place) => Some(Value::pointer(Address { place, base: address.base })),
            None => Some(Value::NULL),
        });
    }

    fn rewrite_pointers(&mut self, rewrite: impl Fn(&Self, Node, &Address) -> Option<Value>) {
        let mut changes = Vec::new();
        self.each_pointer(|place, node, address| {
            changes.extend(rewrite(self, node, address).map(|it| (place.clone(), it)))
        });
        changes.into_iter().for_each(|(place, value)| self.store(&place, value));
    }

    /// Deletes the heap objects that have lost their owners, and clears the pointers that dangle.
    pub(super) fn settle_pointers(&mut self) -> Result<(), Problem> {
        let owners = self.find_owners()?;
        let is_orphan = |(id, object): &(ObjectId, &super::Object)| {
            object.storage == Storage::Owned && !owners.contains_key(id)
        };
        let orphans: Vec<ObjectId> = self.iter().filter(is_orphan).map(|(id, _)| id).collect();
        orphans.into_iter().for_each(|id| self.free(id));
        for &id in owners.keys() {
            self.object_mut(id).into_iter().for_each(|object| object.storage = Storage::Owned);
        }
        self.rewrite_pointers(|objects, node, address| {
            // An object that only weak pointers have ever led to has its owner in the program.
            let is_adopted =
                || objects.object(address.place.object).is_some_and(|it| it.storage == Storage::Adopted);
            let is_expired = node.ownership() == Some(Ownership::Weak)
                && owners.get(&address.place.object) != Some(&Ownership::Shared)
                && !is_adopted();
            (is_expired || objects.type_at(&address.place).is_none()).then_some(Value::NULL)
        });
        Ok(())
    }

    /// How each heap object that a smart pointer keeps alive is held.
    fn find_owners(&self) -> Result<FxHashMap<ObjectId, Ownership>, Problem> {
        let mut owners = FxHashMap::default();
        let mut pending: Vec<ObjectId> =
            self.iter().filter(|(_, it)| it.storage != Storage::Owned).map(|(id, _)| id).collect();
        let mut clash = None;
        while let Some(id) = pending.pop() {
            let mut place = Place::of(id);
            let Some(root) = self.node(&place) else { continue };
            root.walk(&mut place, &mut |place, node| {
                if let Some((ownership, address)) =
                    node.ownership().filter(|it| it.owns()).zip(node.value.address())
                {
                    let target = address.place.object;
                    match owners.insert(target, ownership) {
                        None => pending.extend(
                            self.object(target).filter(|it| it.storage == Storage::Owned).map(|_| target),
                        ),
                        Some(Ownership::Shared) if ownership == Ownership::Shared => {}
                        Some(_) => clash = Some(place.clone()),
                    }
                }
                node.has_pointer_inside()
            });
        }
        clash.map_or(Ok(owners), |place| Err(Problem::SharedUnique(self.path(&place))))
    }

    /// The type of the value at a place, which may be one past the end of a list.
    pub(crate) fn type_at(&self, place: &Place) -> Option<TypeRef> {
        self.node(place).map(|node| node.ty).or_else(|| {
            let (list, index) = place.split()?;
            self.dictionary.element(self.node(&list).filter(|list| list.len() == Some(index))?.ty)
        })
    }

    /// The value that makes a pointer or iterator of type `ty` lead to `address`.
    pub fn aim(&self, ty: TypeRef, address: Address) -> Result<Value, Problem> {
        let wrong = |target| Problem::WrongTarget(self.dictionary.type_name(target));
        let pointer = match *self.dictionary.kind(ty) {
            Kind::Pointer(pointer) => pointer,
            Kind::Iterator(container) => {
                let holder = address.place.split().and_then(|(list, _)| self.node(&list));
                let fits = holder.is_some_and(|holder| self.dictionary.has_iterator(holder.ty, container));
                return if fits { Ok(Value::pointer(address)) } else { Err(wrong(ty)) };
            }
            _ => return Err(self.dictionary.wrong_kind(ty)),
        };
        let storage = self.object(address.place.object).map(|object| object.storage);
        let is_on_heap = matches!(storage, Some(Storage::Owned | Storage::Adopted));
        let is_fit = match pointer.ownership {
            Ownership::Raw | Ownership::Reference => true,
            Ownership::Shared | Ownership::Weak => is_on_heap,
            Ownership::Unique => is_on_heap && address.place.steps.is_empty(),
            Ownership::UniqueArray => is_on_heap && address.place.steps == [0],
        };
        if !is_fit {
            return Err(Problem::NotOnHeap);
        }
        if *self.dictionary.kind(pointer.target) == Kind::Void {
            return Ok(Value::pointer(Address::of(self.outermost(address.place))));
        }
        let found = self.type_at(&address.place).ok_or_else(|| wrong(pointer.target))?;
        let bases = self.dictionary.conversions(found, pointer.target);
        match bases[..] {
            _ if bases.contains(&address.base) => Ok(Value::pointer(address)),
            [base] => Ok(Value::pointer(Address { base, ..address })),
            [] => Err(wrong(pointer.target)),
            _ => Err(Problem::AmbiguousBase),
        }
    }

    /// The value that makes a pointer to bytes lead to a value of another type, as C++ lets it.
    pub(crate) fn aim_at_bytes(&self, ty: TypeRef, place: Place) -> Option<Value> {
        let &Kind::Pointer(pointer) = self.dictionary.kind(ty) else { return None };
        let is_byte = match self.dictionary.kind(pointer.target) {
            Kind::Integer(_) => self.dictionary.size_of(pointer.target) == Some(1),
            _ => self.dictionary.type_name(pointer.target) == "std::byte",
        };
        let has_address = self.node(&place).is_some_and(|node| node.bit_width().is_none());
        (is_byte && has_address && pointer.ownership == Ownership::Raw)
            .then(|| Value::pointer(Address::of(self.outermost(place))))
    }

    /// The outermost value that starts where this one does.
    fn outermost(&self, mut place: Place) -> Place {
        while let Some((parent, step)) = place.split()
            && self.node(&parent).and_then(|node| self.dictionary.step_bits(node.ty, step)) == Some(0)
        {
            place = parent;
        }
        place
    }

    /// The object or the part of a library type that a value lies in, and how many bits into it.
    pub fn block_of(&self, mut place: Place) -> (Place, u64) {
        let mut bits = 0_u64;
        while let Some((parent, step)) = place.split()
            && let Some(offset) = self.node(&parent).and_then(|node| self.dictionary.step_bits(node.ty, step))
        {
            (place, bits) = (parent, bits.saturating_add(offset));
        }
        (place, bits)
    }

    /// Like [`Objects::aim`], but at whatever fits that lies `extra` bytes after a place. Trick names
    /// an address by any value that it finds there.
    pub(crate) fn aim_by_offset(&self, ty: TypeRef, place: Place, extra: u64) -> Option<Value> {
        let (mut place, bits) = self.block_of(place);
        let mut bits = extra.checked_mul(8)?.checked_add(bits)?;
        loop {
            let node = self.node(&place)?;
            let mut bases = node.shape().into_iter().flat_map(|shape| shape.subobjects.iter().enumerate());
            let at_base = |base| self.aim(ty, Address { place: place.clone(), base }).ok();
            let is_base = |value: &Value, base| value.address().is_some_and(|address| address.base == base);
            let found = match node.shape() {
                Some(_) => bases.find_map(|(base, it)| {
                    at_base(base).filter(|value| it.offset == Some(bits / 8) && is_base(value, base))
                }),
                None => at_base(0).filter(|_| bits == 0),
            };
            if found.is_some() {
                return found;
            }
            let step = self.step_holding(node, bits)?;
            bits -= self.dictionary.step_bits(node.ty, step)?;
            place.steps.push(step);
        }
    }

    fn step_holding(&self, node: Node, bits: u64) -> Option<u64> {
        let size = |ty| self.dictionary.size_of(ty)?.checked_mul(8);
        match self.dictionary.element(node.ty) {
            Some(element) => bits.checked_div(size(element)?),
            None => node.members().find_map(|(step, slot, member)| {
                (bits.checked_sub(slot.bit_offset?)? < size(member.ty)?).then_some(step)
            }),
        }
    }
}

impl Node<'_> {
    pub fn ownership(self) -> Option<Ownership> {
        match self.kind() {
            Kind::Pointer(pointer) => Some(pointer.ownership),
            _ => None,
        }
    }
}

impl Dictionary {
    /// The subobjects of `found` that are of type `wanted`.
    pub(crate) fn conversions(&self, found: TypeRef, wanted: TypeRef) -> Vec<usize> {
        match (self.shape_of(found), self.kind(wanted)) {
            _ if found == wanted => vec![0],
            (Some(shape), &Kind::Record(record)) => shape.subobjects_of(record).collect(),
            _ => Vec::new(),
        }
    }

    /// The types whose objects a pointer to `target` can lead to: itself and those derived from it.
    pub fn concrete_types(&self, target: TypeRef) -> impl Iterator<Item = TypeRef> {
        let (mut pending, mut seen) = (VecDeque::from([target]), FxHashSet::default());
        let mut last = None;
        let family = std::iter::from_fn(move || {
            let subclasses = last.into_iter().flat_map(|base| self.subclasses(base));
            pending.extend(subclasses.filter(|&&ty| seen.insert(ty)));
            last = pending.pop_front();
            last
        });
        family.filter(move |&ty| self.check_concrete(ty).is_ok() && self.conversions(ty, target).len() == 1)
    }

    /// Whether a container has the same iterator type as `model`.
    pub(crate) fn has_iterator(&self, container: TypeRef, model: TypeRef) -> bool {
        match (self.kind(container), self.kind(model)) {
            (Kind::Sequence(a, first), Kind::Sequence(b, second)) => {
                a.template == b.template && first == second
            }
            (Kind::Set(a, first), Kind::Set(_, second)) | (Kind::Map(a, first), Kind::Map(_, second)) => {
                !a.template.is_unordered && first == second
            }
            _ => false,
        }
    }
}
