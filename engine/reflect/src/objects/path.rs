//! Places as text, such as `rig.tanks[1].size`.

use std::fmt::Write;

use super::{Address, Dictionary, Node, ObjectId, Objects, Place, Problem};
use crate::facts::MAX_NESTING;
use crate::schema::{Kind, Member, RecordRef, Storage, TypeRef, Variable, name_key};

const PAIR_LABELS: [&str; 2] = ["first", "second"];

/// Where a path leads.
pub(crate) enum Found {
    /// To a value, to one past the end of a list, or to a base.
    Address(Address),
    /// To a constant static, which is no object.
    Constant,
}

/// One step of a path, as its text gives it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step<'p> {
    Label(&'p str),
    Index(u64),
}

impl Dictionary {
    /// The name of a step into a record or a pair.
    pub(crate) fn label(&self, ty: TypeRef, step: u64) -> Option<&str> {
        match *self.kind(ty) {
            Kind::Record(record) => Some(&self.shape(record).slot(step)?.label),
            Kind::Pair(_) => PAIR_LABELS.get(usize::try_from(step).ok()?).copied(),
            _ => None,
        }
    }

    /// The step into a record or a pair that has this name.
    pub(crate) fn step_named(&self, ty: TypeRef, label: &str) -> Result<u64, Problem> {
        let position = match *self.kind(ty) {
            Kind::Record(record) => Some(self.shape(record).find(self, label)?),
            Kind::Pair(_) => PAIR_LABELS.iter().position(|known| *known == label),
            _ => None,
        };
        position
            .map(|step| step as u64)
            .ok_or_else(|| Problem::UnknownMember(self.type_name(ty), label.to_owned()))
    }

    pub fn write_step(&self, ty: TypeRef, step: u64, out: &mut String) {
        match self.label(ty, step) {
            Some(label) => out.extend([".", label]),
            None => out.extend(["[", itoa::Buffer::new().format(step), "]"]),
        }
    }

    /// The static member `name` of a record or of a base.
    pub(crate) fn static_in(&self, record: RecordRef, name: &str) -> Option<Found> {
        let name = name.rsplit("::").next()?;
        self.shape(record).subobjects.iter().find_map(|subobject| {
            let members = &self.schema[subobject.record].members;
            let named =
                |is_it: &dyn Fn(&Member) -> bool| members.iter().position(|it| it.is_static() && is_it(it));
            let index = named(&|it| it.name == name)
                .or_else(|| named(&|it| it.annotations.former_names.iter().any(|it| it == name)))?;
            Some(match members[index].storage {
                Storage::Static => {
                    Found::Address(Address::of(Place::of(ObjectId::Static(subobject.record, index))))
                }
                _ => Found::Constant,
            })
        })
    }

    /// The static member or variable that a name such as `ns::Class::member` or `::ns::variable` means.
    pub(crate) fn static_named(&self, name: &str) -> Option<Found> {
        let is_it =
            |it: &Variable| it.member.is_ok() && it.address.path[2..] == *name.trim_start_matches("::");
        let was_it = |it: &Variable| {
            it.member
                .iter()
                .flat_map(|it| &it.annotations.former_names)
                .any(|it| it[2..] == *name.trim_start_matches("::"))
        };
        let variables = || self.schema.variables().iter();
        if let Some(index) = variables()
            .position(is_it)
            .or_else(|| variables().position(was_it))
            .filter(|_| name.contains("::"))
        {
            return Some(Found::Address(Address::of(Place::of(ObjectId::Variable(index)))));
        }
        let (class, member) = name.rsplit_once("::")?;
        self.static_in(self.shape_of(*self.names.get(&name_key(class))?)?.record, member)
    }
}

impl Address {
    pub fn of(place: Place) -> Self {
        Self { place, base: 0 }
    }
}

impl Objects {
    /// A place as a checkpoint spells it.
    pub fn path(&self, place: &Place) -> String {
        self.address_path(&Address::of(place.clone()))
    }

    pub fn address_path(&self, address: &Address) -> String {
        let mut text = String::new();
        match (self.roster().name(address.place.object), self.object(address.place.object)) {
            (Some(name), _) => text.push_str(name),
            (None, object) => {
                _ = write!(text, "{}", object.and_then(|it| it.name.as_deref()).unwrap_or("(unnamed)"))
            }
        }
        self.write_steps(address, &mut text);
        text
    }

    /// Appends all of an address's path but the object's name.
    pub(crate) fn write_steps(&self, address: &Address, out: &mut String) -> Option<()> {
        let mut ty = self.object(address.place.object)?.ty;
        for &step in &address.place.steps {
            self.dictionary.write_step(ty, step, out);
            ty = self.dictionary.child_type(ty, step)?;
        }
        let shape = self
            .dictionary
            .shape_of(ty)
            .filter(|shape| address.base != 0 && shape.is_repeated(address.base))?;
        out.extend([".", &shape.subobjects[address.base].chain]);
        Some(())
    }

    /// The place of the value at a path.
    pub fn locate(&self, path: &str) -> Result<Place, Problem> {
        let place = self.address_at(path)?.place;
        self.existing(&place).map(|_| place)
    }

    pub(super) fn address_at(&self, path: &str) -> Result<Address, Problem> {
        match self.resolve(path, |name| self.roster().find(name))? {
            Found::Address(address) => Ok(address),
            Found::Constant => Err(Problem::ReadOnly),
        }
    }

    pub fn existing(&self, place: &Place) -> Result<Node<'_>, Problem> {
        let root = self.node(&Place::of(place.object)).ok_or(Problem::Deleted)?;
        place.steps.iter().try_fold(root, |node, &step| node.child(step).ok_or_else(|| missing(node, step)))
    }

    /// Follows a path whose first name `find_object` knows, unless it is that of a static.
    pub(crate) fn resolve(
        &self,
        path: &str,
        find_object: impl Fn(&str) -> Option<ObjectId>,
    ) -> Result<Found, Problem> {
        let bad = || Problem::BadPath(path.to_owned());
        let path = path.trim_start().trim_start_matches('&');
        let (name, mut rest) = split_root(path);
        let mut found = match find_object(name) {
            Some(id) => Found::Address(Address::of(Place::of(id))),
            None if name.is_empty() => return Err(bad()),
            None => {
                self.dictionary.static_named(name).ok_or_else(|| Problem::UnknownObject(name.to_owned()))?
            }
        };
        loop {
            rest = rest.trim_start();
            let address = match found {
                Found::Address(address) if address.place.steps.len() > MAX_NESTING => {
                    return Err(Problem::TooDeep);
                }
                Found::Address(address) if !rest.is_empty() => address,
                _ => return Ok(found),
            };
            (found, rest) = match split_step(rest).ok_or_else(bad)? {
                (Step::Label(label), after) => (self.member(address.place, label)?, after),
                (Step::Index(index), after) => {
                    (Found::Address(Address::of(self.element(address.place, index)?)), after)
                }
            };
        }
    }

    fn member(&self, mut place: Place, label: &str) -> Result<Found, Problem> {
        if self.existing(&place)?.ownership().is_some() {
            place = self.element(place, 0)?;
        }
        let (dictionary, node) = (&self.dictionary, self.existing(&place)?);
        let problem = match dictionary.step_named(node.ty, label) {
            Ok(step) => {
                place.steps.push(step);
                return Ok(Found::Address(Address::of(place)));
            }
            Err(problem) => problem,
        };
        let Some(shape) = node.shape() else { return Err(problem) };
        let bases = || 1..shape.subobjects.len();
        let exact = bases().find(|&base| name_key(&shape.subobjects[base].chain) == name_key(label));
        match exact.or_else(|| bases().find(|&base| shape.is_named(dictionary, base, label))) {
            Some(base) => Ok(Found::Address(Address { place, base })),
            None => dictionary.static_in(shape.record, label).ok_or(problem),
        }
    }

    /// As in Trick, an index also leads through a pointer.
    fn element(&self, mut place: Place, index: u64) -> Result<Place, Problem> {
        let node = self.existing(&place)?;
        if let Kind::Pointer(_) = node.kind() {
            let target = &node.value.address().ok_or(Problem::ThroughNull)?.place;
            return match target.split().filter(|(list, _)| self.node(list).and_then(Node::len).is_some()) {
                Some((list, first)) => self.element(list, first.saturating_add(index)),
                None if index == 0 => Ok(target.clone()),
                None => Err(Problem::NoSuchElement { index, length: 1 }),
            };
        }
        if node.dictionary.label(node.ty, 0).is_some() || !node.has_parts() {
            return Err(self.dictionary.wrong_kind(node.ty));
        }
        if node.child(index).is_none() && node.len() != Some(index) {
            return Err(missing(node, index));
        }
        place.steps.push(index);
        Ok(place)
    }
}

fn missing(node: Node, index: u64) -> Problem {
    match node.kind() {
        Kind::Variant(_) => Problem::InactiveAlternative(index),
        Kind::Tuple(parts) => Problem::NoSuchElement { index, length: parts.len() as u64 },
        _ => Problem::NoSuchElement { index, length: node.len().unwrap_or(0) },
    }
}

/// The name of a path's object, which an object graph gives as a number, and the steps after it.
pub(crate) fn split_root(path: &str) -> (&str, &str) {
    let hash = usize::from(path.starts_with('#'));
    path.split_at(hash + name_length(&path.as_bytes()[hash..]))
}

/// The first of some steps, and the rest.
pub(crate) fn split_step(steps: &str) -> Option<(Step<'_>, &str)> {
    let steps = steps.trim_start();
    if let Some(after) = steps.strip_prefix('.').map(str::trim_start) {
        let (label, rest) = after.split_at(name_length(after.as_bytes()));
        return Some((Step::Label(label), rest));
    }
    let (index, rest) = steps.strip_prefix('[')?.split_once(']')?;
    Some((Step::Index(index.trim().parse().ok()?), rest))
}

/// The length of the name that `text` starts with, which may have qualifiers and template arguments.
pub fn name_length(text: &[u8]) -> usize {
    let mut depth = 0_usize;
    let ends_name = |&byte: &u8| {
        match byte {
            b'<' => depth += 1,
            b'>' if depth > 0 => depth -= 1,
            b'\n' | b';' => return true,
            _ => {
                return depth == 0
                    && !(byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | b'$' | 0x80..));
            }
        }
        false
    };
    text.iter().position(ends_name).unwrap_or(text.len())
}
