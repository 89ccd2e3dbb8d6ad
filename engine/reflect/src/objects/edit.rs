//! The changes that an editor makes.

use std::rc::Rc;

use super::declarator::is_word_character;
use super::{Address, Node, ObjectId, Objects, Place, Problem, Root, Storage, Value, generated_storage};
use crate::facts::{CLEAR_CALL, CLEAR_KEYWORD, MAX_ELEMENTS, RESIZE_KEYWORD, SELECT_KEYWORD};
use crate::schema::{Kind, Ownership, TypeRef};

/// A container that orders its elements has to hold each one in memory.
const MAX_ORDERED_LENGTH: u64 = 1 << 22;

const RESERVED_NAMES: [&str; 5] = ["NULL", RESIZE_KEYWORD, SELECT_KEYWORD, CLEAR_KEYWORD, CLEAR_CALL];

/// A change to objects. It names them by path, so it can be applied again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Command {
    /// Adds the objects of a declaration such as `sim::Rover fleet[3]`.
    Create { declaration: String },
    /// Gives an object another name.
    Rename { name: String, new_name: String },
    /// Deletes an object. Pointers to it become null.
    Delete { name: String },
    /// Sets a number, `bool`, enum or string from text as a person types it, with no quotes or escapes.
    Set { path: String, text: String },
    /// Makes a pointer lead to the value at a path, or nowhere.
    Point { path: String, target: Option<String> },
    /// Makes a pointer lead to a new object. That of a raw pointer is a local, unless it `is_adopted`.
    PointToNew { path: String, type_name: String, is_adopted: bool },
    /// Says who holds an object in a program.
    Hold { name: String, storage: Storage },
    /// Makes an object the root of an image.
    MakeRoot { name: String },
    /// Adds an element to a container. In a set or map it gets a key that is not in use.
    Add { path: String },
    /// Removes an element from its container.
    Remove { path: String },
    /// Gives a container so many elements.
    Resize { path: String, length: u64 },
    /// Makes a variant hold another alternative.
    Select { path: String, index: u64 },
    /// Fills a value and its parts with sample values.
    Fill { path: String, seed: u64 },
}

impl Objects {
    /// Applies a command, or refuses it and changes nothing.
    pub fn apply(&mut self, command: &Command) -> Result<(), Problem> {
        self.moves.clear();
        if let Command::Set { path, text } = command {
            let place = self.locate(path)?;
            let node = self.existing(&place)?;
            let is_text = matches!(node.kind(), Kind::String | Kind::Pointer(_)) || node.len().is_some();
            let value =
                if is_text { node.parse_text(text.as_bytes()) } else { node.parse_scalar(text.trim()) }?;
            if !self.is_plain(&place) {
                return self.transaction(|objects| {
                    objects.store(&place, value);
                    Ok(())
                });
            }
            self.store(&place, value);
            return Ok(());
        }
        self.transaction(|objects| objects.run(command))
    }

    fn run(&mut self, command: &Command) -> Result<(), Problem> {
        match command {
            Command::Create { declaration } => {
                for (ty, name) in self.dictionary.parse_declaration(declaration)? {
                    self.check_new_name(name)?;
                    let is_first = self.iter().all(|it| !it.1.storage.is_named());
                    let object = self.allocate(Some(name), ty, Storage::Local)?;
                    if is_first {
                        self.store.root = Some(Root { object, is_chosen: false });
                    }
                }
            }
            Command::Rename { name, new_name } if name != new_name => {
                let id = self.nameable(name)?;
                self.check_new_name(new_name)?;
                self.object_mut(id)
                    .into_iter()
                    .for_each(|object| object.name = Some(new_name.as_str().into()));
            }
            Command::Delete { name } => self.free(self.nameable(name)?),
            Command::Point { path, target } => self.point(&self.locate(path)?, target.as_deref())?,
            Command::PointToNew { path, type_name, is_adopted } => {
                let ty = self.dictionary.parse_type(type_name)?;
                self.point_to_new(&self.locate(path)?, ty, *is_adopted)?;
            }
            Command::Hold { name, storage } => self.hold(name, *storage)?,
            Command::MakeRoot { name } => self.set_root(name, true)?,
            Command::Add { path } => self.add_element(&self.locate(path)?, &mut 0)?,
            Command::Remove { path } => self.remove(&self.locate(path)?)?,
            Command::Resize { path, length } => self.resize(&self.locate(path)?, *length)?,
            Command::Select { path, index } => self.select(&self.locate(path)?, *index)?,
            Command::Fill { path, seed } => self.fill(&self.locate(path)?, &mut { *seed }, 0),
            Command::Set { .. } | Command::Rename { .. } => {}
        }
        Ok(())
    }

    /// Whether setting a value moves no object and no element, so that there is nothing to put in order.
    pub fn is_plain(&self, place: &Place) -> bool {
        self.node(place).is_some_and(|node| node.is_scalar() || *node.kind() == Kind::String)
            && !self.affects_order(place)
    }

    /// Whether a value is, or is part of, a key or a union's tag.
    pub(crate) fn affects_order(&self, place: &Place) -> bool {
        let is_tag = |node: Node, step: u64| {
            let mut slots = node.shape().into_iter().flat_map(|shape| &shape.slots);
            slots.any(|slot| slot.union_tag.or(slot.own_tag) == Some(step as usize))
        };
        self.is_key(place)
            || place
                .split()
                .is_some_and(|(parent, step)| self.node(&parent).is_some_and(|it| is_tag(it, step)))
    }

    /// Whether changing a value may move the element that it is in.
    pub fn is_key(&self, place: &Place) -> bool {
        let mut node = self.node(&Place::of(place.object));
        place.steps.iter().enumerate().any(|(depth, &step)| {
            let orders = node.is_some_and(|node| match node.kind() {
                Kind::Map(map, _) if !(map.template.is_multi && map.template.is_unordered) => {
                    place.steps.get(depth + 1) != Some(&1)
                }
                kind => kind.orders_elements(),
            });
            node = node.and_then(|node| node.child(step));
            orders
        })
    }

    pub(super) fn nameable(&self, name: &str) -> Result<ObjectId, Problem> {
        let id = self.roster().find(name).ok_or_else(|| Problem::UnknownObject(name.to_owned()))?;
        let is_named = self.object(id).is_some_and(|object| object.storage.is_named());
        if is_named { Ok(id) } else { Err(Problem::NotNameable(name.to_owned())) }
    }

    /// A program may use more names than an editor gives: qualified ones, and those with `$` or other letters.
    pub(crate) fn check_name_in_file(name: &str) -> Result<(), Problem> {
        let is_identifier = |part: &str| {
            part.starts_with(|first: char| !first.is_ascii_digit()) && part.chars().all(is_word_character)
        };
        if !name.split("::").all(is_identifier) {
            Err(Problem::BadName)
        } else if generated_storage(name).is_some() || [RESIZE_KEYWORD, SELECT_KEYWORD].contains(&name) {
            Err(Problem::ReservedName(name.to_owned()))
        } else {
            Ok(())
        }
    }

    fn check_name(name: &str) -> Result<(), Problem> {
        let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        if !is_identifier {
            Err(Problem::BadName)
        } else if generated_storage(name).is_some() || RESERVED_NAMES.contains(&name) {
            Err(Problem::ReservedName(name.to_owned()))
        } else {
            Ok(())
        }
    }

    fn check_new_name(&self, name: &str) -> Result<(), Problem> {
        let is_taken = self.iter().any(|(_, object)| object.name.as_deref() == Some(name));
        if is_taken { Err(Problem::DuplicateName(name.to_owned())) } else { Self::check_name(name) }
    }

    /// A name that no object has, made from that of a type: `rover`, then `rover2`.
    pub fn fresh_name(&self, ty: TypeRef) -> String {
        let mut stem = self.dictionary.variable_stem(ty);
        if self.check_new_name(&stem) == Err(Problem::BadName) || self.dictionary.shape_of(ty).is_none() {
            stem = "value".to_owned();
        }
        let mut names =
            std::iter::once(stem.clone()).chain((2_u64..).map(|number| format!("{stem}{number}")));
        names.find(|name| self.check_new_name(name).is_ok()).unwrap_or_default()
    }

    fn point(&mut self, place: &Place, target: Option<&str>) -> Result<(), Problem> {
        let node = self.existing(place)?;
        let value = match (target, node.value) {
            (Some(target), _) => self.aim(node.ty, self.address_at(target)?)?,
            (None, Value::Pointer(_)) => Value::NULL,
            (None, _) => return Err(self.dictionary.wrong_kind(node.ty)),
        };
        self.store(place, value);
        Ok(())
    }

    /// Returns the place of the new object. A pointer to its elements leads to the first.
    pub(crate) fn point_to_new(
        &mut self,
        place: &Place,
        ty: TypeRef,
        is_adopted: bool,
    ) -> Result<Place, Problem> {
        let node = self.existing(place)?;
        let (pointer_type, &Kind::Pointer(pointer)) = (node.ty, node.kind()) else {
            return Err(self.dictionary.wrong_kind(node.ty));
        };
        let id = match pointer.ownership {
            Ownership::Raw if is_adopted => self.allocate(None, ty, Storage::Adopted)?,
            Ownership::Raw | Ownership::Reference => {
                self.allocate(Some(&self.fresh_name(ty)), ty, Storage::Local)?
            }
            _ => self.allocate(None, ty, Storage::Owned)?,
        };
        let is_array =
            matches!(*self.dictionary.kind(ty), Kind::Array(element, _) if element == pointer.target);
        let target = if is_array { Place::of(id).child(0) } else { Place::of(id) };
        self.store(place, self.aim(pointer_type, Address::of(target))?);
        Ok(Place::of(id))
    }

    /// The length and element type of a container.
    pub(super) fn container(&self, place: &Place) -> Result<(u64, TypeRef), Problem> {
        let node = self.existing(place)?;
        let found = node.len().zip(self.dictionary.element(node.ty)).filter(|_| node.kind().is_resizable());
        found.ok_or_else(|| self.dictionary.wrong_kind(node.ty))
    }

    pub(crate) fn resize(&mut self, place: &Place, length: u64) -> Result<(), Problem> {
        let (_, element) = self.container(place)?;
        let limit = match self.existing(place)?.kind() {
            Kind::Optional(_) => 1,
            kind if kind.orders_elements() => MAX_ORDERED_LENGTH,
            _ => MAX_ELEMENTS,
        };
        if length > limit {
            return Err(Problem::TooLong(limit));
        }
        if length > 0 {
            self.dictionary.check_nesting(element, place.steps.len() + 1)?;
        }
        self.modify(place, |dictionary, value| {
            value.list_mut().into_iter().for_each(|list| list.resize(length, dictionary.initial(element)));
        });
        Ok(())
    }

    pub(crate) fn remove(&mut self, element: &Place) -> Result<(), Problem> {
        let (container, index) = element.split().ok_or(Problem::Expected("an element of a container"))?;
        self.container(&container)?;
        self.modify(&container, |_, value| value.list_mut().into_iter().for_each(|list| list.remove(index)));
        self.redirect(|target| {
            let mut target = target.clone();
            let is_inside = container.contains(&target);
            match target.steps.get_mut(container.steps.len()).filter(|_| is_inside) {
                Some(step) if *step == index => return None,
                Some(step) if *step > index => *step -= 1,
                _ => {}
            }
            Some(target)
        });
        Ok(())
    }

    /// A variant that already holds this alternative keeps its value.
    pub(crate) fn select(&mut self, place: &Place, index: u64) -> Result<(), Problem> {
        let node = self.existing(place)?;
        let Kind::Variant(alternatives) = node.kind() else {
            return Err(self.dictionary.wrong_kind(node.ty));
        };
        let missing = Problem::NoSuchElement { index, length: alternatives.len() as u64 };
        let ty = self.dictionary.child_type(node.ty, index).ok_or(missing)?;
        if node.child(index).is_none() {
            self.dictionary.check_nesting(ty, place.steps.len() + 1)?;
            self.store(place, Value::Variant(index, Rc::new(self.dictionary.initial(ty))));
        }
        Ok(())
    }
}
