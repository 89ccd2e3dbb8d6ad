//! Trick's containers, whose elements come in temporary arrays named after their paths.

use std::ops::Bound;

use super::Restorer;
use crate::formats::statement::Fault;
use crate::objects::{Node, ObjectId, Place, Problem, Storage, Value};
use crate::schema::{Kind, Sequence};

/// Longer arrays are neither searched for containers nor taken as one.
const MAX_SEARCHED_ELEMENTS: u64 = 1 << 22;

impl Restorer<'_, '_> {
    pub(super) fn import_containers(&mut self) -> Result<(), Fault> {
        let mut containers = Vec::new();
        for (name, &id) in &self.names {
            let place = Place::of(id);
            if let Some(node) = self.objects.node(&place) {
                self.find_containers(node, place, name, &mut containers);
            }
        }
        for (place, name) in containers {
            self.import(&place, &name).map_err(|problem| self.fault(usize::MAX, &place, problem))?;
        }
        Ok(())
    }

    /// Goes only where some object's name starts as the path does.
    fn find_containers(&self, node: Node, place: Place, name: &str, containers: &mut Vec<(Place, String)>) {
        let start = if place.steps.is_empty() { Bound::Excluded(name) } else { Bound::Included(name) };
        if self
            .names
            .range::<str, _>((start, Bound::Unbounded))
            .next()
            .is_none_or(|next| !next.0.starts_with(name))
        {
            return;
        }
        if is_container(node) && !place.steps.is_empty() {
            return containers.push((place, name.to_owned()));
        }
        if node.len().is_some_and(|length| length > MAX_SEARCHED_ELEMENTS) {
            return;
        }
        node.each_part(|step, part| {
            if part.has_parts() && part.rules.is_restored {
                let mut path = name.to_owned();
                node.dictionary.write_step(node.ty, step, &mut path);
                self.find_containers(
                    part,
                    place.child(step),
                    &path.replace(['.', '[', ']', ':'], "_"),
                    containers,
                );
            }
        });
    }

    fn import(&mut self, place: &Place, name: &str) -> Result<(), Problem> {
        match *self.objects.existing(place)?.kind() {
            Kind::Pair(_) => {
                self.take_array(&format!("{name}_first"), None, |_, _| place.child(0))?;
                self.take_array(&format!("{name}_second"), None, |_, _| place.child(1))
            }
            Kind::Map(..) => {
                self.take_array(&format!("{name}_keys"), Some(place), |index, _| {
                    place.child(index).child(0)
                })?;
                self.take_array(&format!("{name}_data"), None, |index, _| place.child(index).child(1))
            }
            Kind::Sequence(container, _) if container.template == Sequence::Stack => {
                self.take_array(name, Some(place), |index, length| place.child(length - 1 - index))
            }
            Kind::StdArray(..) => self.take_array(name, None, |index, _| place.child(index)),
            _ => self.take_array(name, Some(place), |index, _| place.child(index)),
        }
    }

    /// Moves the elements of a temporary array to their places, in a container that first takes its length.
    fn take_array(
        &mut self,
        name: &str,
        resized: Option<&Place>,
        place_of: impl Fn(u64, u64) -> Place,
    ) -> Result<(), Problem> {
        let Some((id, length)) = self.temporary(name) else { return Ok(()) };
        if length > MAX_SEARCHED_ELEMENTS {
            return Err(Problem::TooLong(MAX_SEARCHED_ELEMENTS));
        }
        self.names.remove(name);
        resized.into_iter().try_for_each(|container| self.objects.resize(container, length))?;
        for index in 0..length {
            let place = place_of(index, length);
            let (from, to) =
                (self.objects.existing(&Place::of(id).child(index))?, self.objects.existing(&place)?);
            let value = match from.value {
                Value::Bytes(inner) if is_container(to) => {
                    // In a pair, Trick gives only the end of the name.
                    let inner = match &**inner {
                        b"inner" => format!("{name}_inner"),
                        whole => String::from_utf8_lossy(whole).into_owned(),
                    };
                    self.import(&place, &inner)?;
                    continue;
                }
                value if from.ty == to.ty => value.clone(),
                _ if from.is_scalar() => to.parse_scalar(&from.scalar_text())?,
                _ => return Err(Problem::WrongKind(from.dictionary.type_name(to.ty))),
            };
            self.objects.store(&place, value);
        }
        self.objects.free(id);
        Ok(())
    }

    fn temporary(&self, name: &str) -> Option<(ObjectId, u64)> {
        let id = *self.names.get(name)?;
        let object = self.objects.object(id).filter(|object| object.storage == Storage::Local)?;
        match *self.objects.dictionary.kind(object.ty) {
            Kind::Array(_, length) => Some((id, length)),
            _ => None,
        }
    }
}

fn is_container(node: Node) -> bool {
    matches!(
        node.kind(),
        Kind::Sequence(..) | Kind::Set(..) | Kind::Map(..) | Kind::StdArray(..) | Kind::Pair(_)
    )
}
