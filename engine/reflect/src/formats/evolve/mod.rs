//! Says in today's types what a file says in those that it was written with.

mod numbers;
mod pairing;
mod unions;

use std::borrow::Cow;

pub(super) use pairing::{Paired, Pairings, UnitChange};

use super::catalog::Shape;
use super::statement::{Action, Form, Literal};
use crate::objects::{Dictionary, Problem, Step, split_root, split_step};
use crate::schema::Kind;

/// The objects that a file names.
pub(super) trait Roots<'c> {
    fn dictionary(&self) -> &Dictionary;
    /// What has become of an object, unless it is unknown. `pointer` leads to it, and may change its type and units.
    fn root(&mut self, name: &str, pointer: Option<Paired<'c>>) -> Result<Option<Paired<'c>>, Problem>;
}

/// A path in today's names.
pub(super) struct Walked<'c> {
    pub(super) path: String,
    /// The value at its end. It is nothing if only the objects can tell that, as behind a pointer.
    pub(super) end: Result<Option<Paired<'c>>, Problem>,
    /// The containers on the way that were arrays, each with the length of its path and the size that it needs.
    pub(super) sizes: Vec<(usize, u64)>,
}

pub(super) struct Translator<'c, R> {
    pub(super) pairings: Pairings<'c>,
    pub(super) roots: R,
    /// Its lists may leave out the last items of an array.
    pub(super) is_checkpoint: bool,
}

impl<'c, R: Roots<'c>> Translator<'c, R> {
    pub(super) fn path(&mut self, path: &str, pointer: Option<Paired<'c>>) -> Walked<'c> {
        let (name, mut rest) = split_root(path);
        let mut walked =
            Walked { path: name.to_owned(), end: self.roots.root(name, pointer), sizes: Vec::new() };
        while let Ok(Some(holder)) = walked.end
            && !rest.is_empty()
        {
            let dictionary = self.roots.dictionary();
            let (child, after) = match split_step(rest) {
                Some((Step::Label(label), after)) => (self.pairings.member(dictionary, holder, label), after),
                Some((Step::Index(index), after)) => {
                    if let Some(&Shape::Array(length, _)) =
                        holder.shape.filter(|_| dictionary.kind(holder.ty).is_resizable())
                    {
                        walked.sizes.push((walked.path.len(), length));
                    }
                    (self.pairings.element(dictionary, holder, index), after)
                }
                None => (Ok(None), rest),
            };
            if let Ok(Some((step, _))) = child {
                dictionary.write_step(holder.ty, step, &mut walked.path);
                rest = after;
            }
            walked.end = child.map(|child| child.map(|it| it.1));
        }
        if walked.end.is_ok() {
            walked.path.push_str(rest);
        }
        walked
    }

    /// It is nothing if there is nothing left to do.
    pub(super) fn action<'t>(
        &mut self,
        action: &Action<'t>,
        subject: Option<Paired<'c>>,
    ) -> Result<Option<Action<'t>>, Problem> {
        let dictionary = self.roots.dictionary();
        Ok(Some(match (action, subject) {
            (Action::Assign { value, units }, Some(subject)) if units.is_none() => {
                Action::Assign { value: self.literal(value, subject), units: None }
            }
            (Action::Assign { value, units }, _) => Action::Assign { value: value.clone(), units: *units },
            (&Action::Select(index), Some(subject)) => {
                Action::Select(self.pairings.element(dictionary, subject, index)?.map_or(index, |it| it.0))
            }
            (&Action::Select(index), None) => Action::Select(index),
            (&Action::Resize(length), _) => {
                subject.iter().try_for_each(|&it| self.pairings.require_suitable(dictionary, it))?;
                // An array that was a container is refused at the first element that it has no room for.
                let was_container = |it: &Paired| it.shape.is_some_and(|it| !matches!(it, Shape::Array(..)));
                if subject.filter(was_container).is_some_and(|it| !dictionary.kind(it.ty).is_resizable()) {
                    return Ok(None);
                }
                Action::Resize(length)
            }
            (&Action::Clear(declarations, clearing), _) => Action::Clear(declarations, clearing),
            (Action::Refuse(problem), _) => return Err(problem.clone()),
        }))
    }

    fn literal<'t>(&mut self, literal: &Literal<'t>, subject: Paired<'c>) -> Literal<'t> {
        let form = self.form(&literal.form, subject).unwrap_or_else(|problem| Form::Refused(problem.into()));
        Literal { at: literal.at, form }
    }

    fn child<'t>(
        &mut self,
        literal: &Literal<'t>,
        child: Result<Option<(u64, Paired<'c>)>, Problem>,
    ) -> Literal<'t> {
        match child {
            Ok(Some((_, paired))) => self.literal(literal, paired),
            Ok(None) => literal.clone(),
            Err(problem) => Literal { at: literal.at, form: Form::Refused(problem.into()) },
        }
    }

    fn items<'t>(&mut self, items: &[Literal<'t>], list: Paired<'c>) -> Vec<Literal<'t>> {
        (0..).zip(items).map(|(index, item)| self.item(item, list, index)).collect()
    }

    fn item<'t>(&mut self, item: &Literal<'t>, list: Paired<'c>, index: u64) -> Literal<'t> {
        let element = self.pairings.element(self.roots.dictionary(), list, index);
        self.child(item, element)
    }

    fn form<'t>(&mut self, form: &Form<'t>, subject: Paired<'c>) -> Result<Form<'t>, Problem> {
        let dictionary = self.roots.dictionary();
        self.pairings.require_suitable(dictionary, subject)?;
        let is_number = matches!(
            dictionary.kind(subject.ty),
            Kind::Bool | Kind::Integer(_) | Kind::Float(_) | Kind::Enum(_)
        );
        Ok(match form {
            Form::Scalar(text) if is_number => {
                Form::Scalar(self.pairings.number(dictionary, subject, text)?.into())
            }
            Form::Text(text) if is_number => {
                Form::Text(self.pairings.number(dictionary, subject, &String::from_utf8_lossy(text))?.into())
            }
            Form::Bytes(bytes) => Form::Bytes(self.pairings.bytes(dictionary, subject, bytes)?),
            Form::Pointer(path, extra) => {
                let walked = self.path(path, Some(subject));
                walked.end.map(|_| Form::Pointer(walked.path.into(), *extra))?
            }
            Form::List(items) => match subject.shape {
                Some(&Shape::Array(length, _)) if !self.is_checkpoint && length > items.len() as u64 => {
                    return Err(Problem::WrongLength(length));
                }
                _ => Form::List(self.items(items, subject)),
            },
            Form::Unordered(items, iteration) => {
                Form::Unordered(self.items(items, subject), iteration.clone())
            }
            Form::Sparse(count, fill, items) => {
                let items =
                    items.iter().map(|(index, item)| (*index, self.item(item, subject, *index))).collect();
                Form::Sparse(*count, self.item(fill, subject, 0).into(), items)
            }
            Form::Alternative(index, value) => match self.pairings.element(dictionary, subject, *index)? {
                Some((index, alternative)) => {
                    Form::Alternative(index, Box::new(self.literal(value, alternative)))
                }
                None => form.clone(),
            },
            Form::Members(members) => {
                Form::Members(members.iter().map(|it| self.member(it, subject)).collect())
            }
            other => other.clone(),
        })
    }

    fn member<'t>(
        &mut self,
        (label, value): &(Cow<'t, str>, Literal<'t>),
        record: Paired<'c>,
    ) -> (Cow<'t, str>, Literal<'t>) {
        let dictionary = self.roots.dictionary();
        let member = self.pairings.member(dictionary, record, label);
        let step = member.as_ref().ok().and_then(|it| Some(it.as_ref()?.0));
        let now = step.and_then(|step| dictionary.label(record.ty, step)).filter(|now| now != label);
        (now.map_or_else(|| label.clone(), |now| now.to_owned().into()), self.child(value, member))
    }
}
