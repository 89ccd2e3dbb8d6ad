//! Fuzzy search over the names of types and of their members.

use std::cmp::Reverse;

use cxxray_protocol::list::{ListRow, Order, TypeList};

use super::query::Query;
use super::{Dump, MAX_ROWS};
use crate::model::Decl;
use crate::sorting::Sort;

/// Scattered letters can be found in any long enough template argument list, so only this much is searched for them.
const MAX_FUZZY_BYTES: usize = 80;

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
    pub(super) fn search(&self, words: &str) -> TypeList {
        let mut query = Query::new(words);
        let mut hits: Vec<_> =
            self.catalog.listed().filter_map(|decl| self.try_match(decl, &mut query)).collect();
        hits.order_by_key(|hit| {
            let length = self.model.header(hit.decl).qualified_name.len();
            let is_foreign = !self.model.is_mine(hit.decl);
            (hit.fit == Fit::Scattered, is_foreign, hit.fit, Reverse(hit.score), length)
        });
        let row = |hit: &Hit| ListRow {
            context: hit
                .member
                .map_or_else(|| self.split_name(hit.decl).0.to_owned(), |name| format!(".{name}")),
            ..self.type_row(hit.decl, 0, Order::Name)
        };
        TypeList {
            rows: hits.iter().take(MAX_ROWS).map(row).collect(),
            left_off: hits.len().saturating_sub(MAX_ROWS),
        }
    }

    fn try_match(&self, decl: Decl, query: &mut Query) -> Option<Hit<'_>> {
        let header = self.model.header(decl);
        let qualified = &header.qualified_name;
        let name = if header.name.is_empty() { self.split_name(decl).1 } else { &header.name };
        let hit = |fit, score| Hit { decl, fit, score, member: None };
        if name.eq_ignore_ascii_case(query.text) || qualified.eq_ignore_ascii_case(query.text) {
            return Some(hit(Fit::WholeName, u32::from(name == query.text || qualified == query.text)));
        }
        let in_member = |query: &mut Query| {
            self.member_names(decl).find_map(|name| {
                Some(Hit { member: Some(name), ..hit(Fit::InMember, query.score_unbroken(name)?) })
            })
        };
        let head = &qualified[..qualified.floor_char_boundary(MAX_FUZZY_BYTES)];
        (query.score_unbroken(name).map(|score| hit(Fit::InName, score)))
            .or_else(|| query.score_unbroken(qualified).map(|score| hit(Fit::InQualifiedName, score)))
            .or_else(|| in_member(query))
            .or_else(|| query.score_scattered(head).map(|score| hit(Fit::Scattered, score)))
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
