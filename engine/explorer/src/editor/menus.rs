//! The options for an enum, a variant or a pointer. Each is text that could also be typed.

use cxxray_protocol::live::NEW;
use cxxray_reflect::objects::{Address, Node, Objects, Place, Storage};
use cxxray_reflect::schema::{Allocator, Kind, Ownership, TypeRef};
use rustc_hash::FxHashMap;

pub(super) const NULL: &str = "NULL";

/// A menu offers no more targets than this, nor more classes. Others can be typed.
const MAX_OPTIONS: usize = 100;
/// Of each list, only so many elements are offered.
const MAX_ELEMENTS: u64 = 16;
/// The search for targets looks at no more values than this.
const MAX_SEARCHED: usize = 5_000;

/// The menus of some rows. Values of one type share theirs.
pub(super) struct Menus<'a> {
    objects: &'a Objects,
    indices: FxHashMap<(TypeRef, Option<u64>, Allocator), usize>,
    pub(super) lists: Vec<Vec<String>>,
}

impl<'a> Menus<'a> {
    pub(super) fn new(objects: &'a Objects) -> Self {
        Self { objects, indices: FxHashMap::default(), lists: Vec::new() }
    }

    /// `length` is how many elements a pointer is meant to lead to.
    pub(super) fn of(&mut self, node: Node, length: Option<u64>) -> usize {
        *self.indices.entry((node.ty, length, node.allocator())).or_insert_with(|| {
            self.lists.push(match node.kind() {
                Kind::Enum(id) => node.dictionary.enumerators(*id).iter().map(|it| it.name.clone()).collect(),
                Kind::Variant(alternatives) => {
                    (0..alternatives.len() as u64).map(|index| alternative(node, index)).collect()
                }
                _ => pointer_options(self.objects, node, length),
            });
            self.lists.len() - 1
        })
    }
}

pub(super) fn alternative(variant: Node, index: u64) -> String {
    let ty = variant.dictionary.child_type(variant.ty, index);
    format!("{index}: {}", ty.map(|ty| variant.dictionary.type_name(ty)).unwrap_or_default())
}

/// Whether it is a raw pointer whose class is known to free its target.
pub(super) fn is_freed(node: Node) -> bool {
    !matches!(node.allocator(), Allocator::Unowned | Allocator::Unknown)
}

fn pointer_options(objects: &Objects, node: Node, length: Option<u64>) -> Vec<String> {
    let null = (node.ownership() != Some(Ownership::Reference)).then(|| NULL.to_owned());
    let mut search = Search { objects, pointer: node.ty, options: Vec::from_iter(null), left: MAX_SEARCHED };
    // A `unique_ptr` can take no object that another holds, and no other smart pointer one of its.
    let is_offered = |id| match node.ownership() {
        Some(Ownership::Unique | Ownership::UniqueArray) => false,
        Some(Ownership::Shared | Ownership::Weak) => {
            objects.object(id).is_some_and(|it| it.storage == Storage::Owned)
        }
        _ if is_freed(node) => objects.object(id).is_some_and(|it| it.storage == Storage::Adopted),
        _ => true,
    };
    let roots = objects.roster().entries.iter().take(MAX_SEARCHED).filter(|entry| is_offered(entry.0));
    let mut level: Vec<Place> = roots.map(|entry| Place::of(entry.0)).collect();
    while !level.is_empty() {
        level = level.iter().map_while(|place| search.visit(place)).flatten().collect();
    }
    let mut options = search.options;
    if let Kind::Pointer(pointer) = *node.kind()
        && pointer.ownership != Ownership::Weak
    {
        let dictionary = node.dictionary;
        let declare =
            |ty, declarator: &str| format!("{NEW}{}", dictionary.schema.declaration(ty, declarator));
        let types = dictionary.concrete_types(pointer.target).take(MAX_OPTIONS);
        if length.is_some()
            || pointer.ownership == Ownership::UniqueArray
            || node.allocator() == Allocator::ArrayNew
        {
            let dimension = format!("[{}]", length.unwrap_or(1).max(1));
            options.extend(types.filter(|&ty| ty == pointer.target).map(|ty| declare(ty, &dimension)));
        } else {
            options.extend(types.map(|ty| declare(ty, "")));
        }
    }
    options
}

/// A search for targets, whole objects first and then their parts.
struct Search<'a> {
    objects: &'a Objects,
    pointer: TypeRef,
    options: Vec<String>,
    left: usize,
}

impl Search<'_> {
    /// Offers a place if it fits, and returns its parts, or nothing once the search is over.
    fn visit(&mut self, place: &Place) -> Option<Vec<Place>> {
        if self.left == 0 || self.options.len() > MAX_OPTIONS {
            return None;
        }
        let is_shown =
            |node: &Node| node.rules.is_saved && node.member.is_none_or(|it| !it.annotations.is_hidden);
        let node = self.objects.node(place).filter(|node| is_shown(node) && node.bit_width().is_none());
        let Some(node) = node else { return Some(Vec::new()) };
        self.left -= 1;
        for base in 0..node.shape().map_or(1, |shape| shape.subobjects.len()) {
            let value = self.objects.aim(self.pointer, Address { place: place.clone(), base }).ok();
            let option = value
                .as_ref()
                .and_then(|it| it.address())
                .map(|it| format!("&{}", self.objects.address_path(it)));
            self.options.extend(
                option.filter(|option| !self.options.contains(option)).into_iter().collect::<Vec<_>>(),
            );
        }
        let members = node.members().map(|(step, ..)| step);
        let steps =
            members.chain(node.fixed_parts().chain(node.elements(0..MAX_ELEMENTS)).map(|(step, _)| step));
        Some(steps.map(|step| place.child(step)).collect())
    }
}
