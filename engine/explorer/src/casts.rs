//! Puts a cast between two subobjects into words.

use cxxray_layout::casts::{Obstacle, Outcome, Subobjects};
use cxxray_model::{Decl, RecordId, Scope};
use cxxray_protocol::Error;
use cxxray_protocol::family::{Attempt, CastView, ExplainCast};
use cxxray_protocol::types::plain_text;

use crate::Dump;
use crate::describe::certainty;

impl Dump {
    pub(crate) fn explain_cast(&self, question: &ExplainCast) -> Result<Option<CastView>, Error> {
        let complete = self.find_record(&question.key)?;
        let subobjects = Subobjects::of(&self.model, &self.layouts, complete)
            .ok_or_else(|| Error::TooManySubobjects { key: question.key.clone() })?;
        let all = subobjects.all();
        if all.len() == 1 {
            return Ok(None);
        }
        let [from, to] = question.ends.map(|end| end.filter(|&index| index < all.len()));
        let first_moved = all.iter().position(|it| it.offset > Some(0)).unwrap_or(1);
        let (from, to) = (from.unwrap_or(0), to.unwrap_or(first_moved));
        let names = all.iter().map(|it| self.short_name(it.record, Scope::Record(complete))).collect();
        let story = Story { subobjects: &subobjects, names, from, to };
        Ok(Some(CastView {
            subobjects: (0..all.len()).map(|index| story.label(index)).collect(),
            ends: [from, to],
            adjustment: subobjects.adjustment(from, to),
            certainty: certainty(&self.model, &self.layouts, Decl::Record(complete)),
            attempts: story.attempts(),
        }))
    }

    /// A class's name, less the namespaces that go without saying in `context`.
    pub(crate) fn short_name(&self, class: RecordId, context: Scope) -> String {
        plain_text(&self.spell(self.model[class].header.ty, context))
    }
}

struct Story<'a> {
    subobjects: &'a Subobjects,
    /// The name of each subobject's class.
    names: Vec<String>,
    from: usize,
    to: usize,
}

impl Story<'_> {
    fn attempts(&self) -> Vec<Attempt> {
        let Self { subobjects, from, to, .. } = *self;
        let attempt = |keyword: &str, outcome: Outcome, success: String| Attempt {
            code: format!("{keyword}<{}*>(p)", self.names[to]),
            works: outcome == Outcome::Gives(to),
            explanation: if outcome == Outcome::Gives(to) { success } else { self.failure(&outcome) },
        };
        let is_upward = subobjects.path(to).contains(&from);
        let is_through_virtual = subobjects.is_through_virtual_base(from, to);
        let adjusts = self.adjusts();
        let fixed = if is_through_virtual {
            format!(
                "{adjusts} The way leads through a virtual base, so the distance is read at run time and may differ in another complete class."
            )
        } else {
            format!("{adjusts} The distance is fixed at compile time.")
        };
        let checked = if is_upward || is_through_virtual {
            "It is the same as static_cast, and checks nothing.".to_owned()
        } else {
            format!("{adjusts} It finds the subobject at run time.")
        };
        let mut attempts = vec![
            attempt("static_cast", subobjects.static_cast(from, to), fixed),
            attempt("dynamic_cast", subobjects.dynamic_cast(from, to), checked),
        ];
        if let Some(chain) = subobjects.detour(from, to).filter(|chain| chain.len() > 1) {
            let wrap = |code: String, &step: &usize| format!("static_cast<{}*>({code})", self.names[step]);
            let explanation = format!("{adjusts} Each step is unambiguous and public.");
            attempts.push(Attempt {
                code: chain.iter().fold("p".to_owned(), wrap),
                works: true,
                explanation,
            });
        }
        attempts
    }

    fn adjusts(&self) -> String {
        let bytes = |count: u64| format!("{count} byte{}", if count == 1 { "" } else { "s" });
        match self.subobjects.adjustment(self.from, self.to) {
            None => "Works.".to_owned(),
            Some(0) => "Keeps the address.".to_owned(),
            Some(distance @ 1..) => format!("Adds {}.", bytes(distance.unsigned_abs())),
            Some(distance) => format!("Subtracts {}.", bytes(distance.unsigned_abs())),
        }
    }

    fn failure(&self, outcome: &Outcome) -> String {
        match outcome {
            Outcome::Gives(other) => {
                format!("Compiles, but gives another subobject: {}.", self.label(*other))
            }
            Outcome::Refused(obstacle) => format!("Does not compile. {}", self.reason(obstacle)),
            Outcome::Null(obstacle) => format!("Gives a null pointer. {}", self.reason(obstacle)),
            Outcome::Undefined => format!(
                "Compiles, but its behaviour is undefined: this {} is not a base of any {}.",
                self.names[self.from], self.names[self.to]
            ),
        }
    }

    fn reason(&self, obstacle: &Obstacle) -> String {
        const MOST_LISTED: usize = 4;
        let (names, from, to) = (&self.names, &self.names[self.from], &self.names[self.to]);
        match *obstacle {
            Obstacle::Ambiguous { within, ref copies } => {
                let paths: Vec<String> = copies.iter().take(MOST_LISTED).map(|&it| self.path(it)).collect();
                format!(
                    "It is ambiguous: {} has {} subobjects of {} ({}{}).",
                    names[within],
                    copies.len(),
                    names[copies[0]],
                    paths.join("; "),
                    if copies.len() > MOST_LISTED { "; …" } else { "" }
                )
            }
            Obstacle::Inaccessible { derived, base, access } => {
                format!(
                    "It is inaccessible: {} is a {} base of {}.",
                    names[base],
                    access.keyword(),
                    names[derived]
                )
            }
            Obstacle::VirtualBase(shared) => format!(
                "{} is a virtual base of {to}, so the distance back is not known at compile time.",
                names[shared]
            ),
            Obstacle::Unrelated => format!("Neither {from} nor {to} is a base of the other."),
            Obstacle::NotPolymorphic => format!("{from} has no virtual function, so it is not polymorphic."),
        }
    }

    fn path(&self, subobject: usize) -> String {
        let step = |index: usize| {
            let keyword = if self.subobjects.all()[index].is_virtual { "virtual " } else { "" };
            format!("{keyword}{}", self.names[index])
        };
        let path = self.subobjects.path(subobject);
        // The path of a deep base is long, and its ends say the most.
        match path[..] {
            [first, second, _, _, _, .., parent, own] => {
                format!("{} › {} › … › {} › {}", step(first), step(second), step(parent), step(own))
            }
            _ => path.into_iter().map(step).collect::<Vec<_>>().join(" › "),
        }
    }

    fn label(&self, subobject: usize) -> String {
        let offset = self.subobjects.all()[subobject].offset.map(|offset| format!(" at {offset}"));
        self.path(subobject) + &offset.unwrap_or_default()
    }
}
