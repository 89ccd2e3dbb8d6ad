//! Fuzzy search over the names of types and of their members.

use std::cmp::Reverse;

use cxxray_model::{Decl, Order as _};
use cxxray_protocol::list::{ListRow, Order, TypeList};

use crate::Dump;
use crate::query::Query;

/// Scattered letters can be found in any long enough template argument list, so only this much is searched for them.
const MAX_FUZZY_BYTES: usize = 80;
/// Every keystroke sends the page all the hits.
const MAX_HITS: usize = 200;

/// How a type matches, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholeName,
    InName,
    InQualifiedName,
    InMember,
    Scattered,
}

struct Hit<'a> {
    decl: Decl,
    fit: Fit,
    score: u32,
    member: Option<&'a str>,
}

impl Dump {
    pub(crate) fn search(&self, words: &str) -> TypeList {
        let mut query = Query::new(words);
        let mut hits: Vec<_> =
            self.catalog.listed().filter_map(|decl| self.try_match(decl, &mut query)).collect();
        hits.order_by_cached_key(|hit| {
            let length = self.model.header(hit.decl).qualified_name.len();
            (hit.fit == Fit::Scattered, !self.model.is_mine(hit.decl), hit.fit, Reverse(hit.score), length)
        });
        let row = |&Hit { decl, member, .. }: &Hit| ListRow {
            context: member.map_or_else(|| self.split_name(decl).0.to_owned(), |name| format!(".{name}")),
            ..self.type_row(decl, 0, Order::Name)
        };
        TypeList {
            rows: hits.iter().take(MAX_HITS).map(row).collect(),
            left_off: hits.len().saturating_sub(MAX_HITS),
        }
    }

    fn try_match(&self, decl: Decl, query: &mut Query) -> Option<Hit<'_>> {
        let [name, qualified] = self.names(decl);
        let hit = |fit, score| Hit { decl, fit, score, member: None };
        if query.is_whole_of(name) || query.is_whole_of(qualified) {
            return Some(hit(Fit::WholeName, u32::from(name == query.text || qualified == query.text)));
        }
        for (fit, text) in [(Fit::InName, name), (Fit::InQualifiedName, qualified)] {
            if let Some(score) = query.score_unbroken(text) {
                return Some(hit(fit, score));
            }
        }
        for member in self.member_names(decl) {
            if let Some(score) = query.score_unbroken(member) {
                return Some(Hit { member: Some(member), ..hit(Fit::InMember, score) });
            }
        }
        let head = &qualified[..qualified.floor_char_boundary(MAX_FUZZY_BYTES)];
        Some(hit(Fit::Scattered, query.score_scattered(head)?))
    }

    /// The name of a type, and its qualified name.
    fn names(&self, decl: Decl) -> [&str; 2] {
        let header = self.model.header(decl);
        [if header.name.is_empty() { self.split_name(decl).1 } else { &header.name }, &header.qualified_name]
    }

    fn member_names(&self, decl: Decl) -> impl Iterator<Item = &str> {
        let (definition, enumerators) = match decl {
            Decl::Record(id) => (self.model[id].definition.as_ref(), &[][..]),
            Decl::Enum(id) => (None, &self.model[id].enumerators[..]),
            Decl::Alias(_) => (None, &[][..]),
        };
        let fields = definition.into_iter().flat_map(|definition| &definition.fields);
        fields.map(|field| field.name.as_str()).chain(enumerators.iter().map(|it| it.name.as_str()))
    }
}
