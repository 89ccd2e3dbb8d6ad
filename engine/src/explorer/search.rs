//! Fuzzy search over the names of types and of their members.

use std::cmp::Reverse;

use cxxray_protocol::list::{ListRow, Order, TypeList};

use super::Dump;
use super::query::Query;
use crate::model::Decl;
use crate::sorting::Sort;

/// Scattered letters can be found in any long enough template argument list, so only this much is searched for them.
const MAX_FUZZY_BYTES: usize = 80;
/// Every keystroke sends the page all the hits.
const MAX_HITS: usize = 200;

/// A listed type, with its names in lower case.
pub(super) struct Searchable {
    decl: Decl,
    is_mine: bool,
    /// Its name, its qualified name and the names of its members, end to end.
    lowered: Vec<u8>,
}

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
    found: &'a Searchable,
    fit: Fit,
    score: u32,
    member: Option<&'a str>,
}

impl Dump {
    pub(super) fn search(&self, words: &str) -> TypeList {
        let query = Query::new(words);
        let index =
            self.searchables.get_or_init(|| self.catalog.listed().map(|it| self.searchable(it)).collect());
        let mut hits: Vec<_> = index.iter().filter_map(|it| self.try_match(it, &query)).collect();
        hits.order_by_key(|hit| {
            let length = self.model.header(hit.found.decl).qualified_name.len();
            (hit.fit == Fit::Scattered, !hit.found.is_mine, hit.fit, Reverse(hit.score), length)
        });
        let row = |&Hit { found: &Searchable { decl, .. }, member, .. }: &Hit| ListRow {
            context: member.map_or_else(|| self.split_name(decl).0.to_owned(), |name| format!(".{name}")),
            ..self.type_row(decl, 0, Order::Name)
        };
        TypeList {
            rows: hits.iter().take(MAX_HITS).map(row).collect(),
            left_off: hits.len().saturating_sub(MAX_HITS),
        }
    }

    fn searchable(&self, decl: Decl) -> Searchable {
        let names = self.names(decl).into_iter().chain(self.member_names(decl));
        let mut lowered = names.collect::<String>().into_bytes();
        lowered.make_ascii_lowercase();
        Searchable { decl, is_mine: self.model.is_mine(decl), lowered }
    }

    fn try_match<'a>(&'a self, found: &'a Searchable, query: &Query) -> Option<Hit<'a>> {
        let [name, qualified] = self.names(found.decl);
        let (lowered_name, rest) = found.lowered.split_at(name.len());
        let (lowered_qualified, mut lowered_members) = rest.split_at(qualified.len());
        let hit = |fit, score| Hit { found, fit, score, member: None };
        let mut unbroken = || {
            if name.eq_ignore_ascii_case(query.text) || qualified.eq_ignore_ascii_case(query.text) {
                return Some(hit(Fit::WholeName, u32::from(name == query.text || qualified == query.text)));
            }
            let in_member = |name: &'a str| {
                let score = query.score_unbroken(name, lowered_members.split_off(..name.len())?)?;
                Some(Hit { member: Some(name), ..hit(Fit::InMember, score) })
            };
            (query.score_unbroken(name, lowered_name).map(|score| hit(Fit::InName, score)))
                .or_else(|| {
                    Some(hit(Fit::InQualifiedName, query.score_unbroken(qualified, lowered_qualified)?))
                })
                .or_else(|| self.member_names(found.decl).find_map(in_member))
        };
        let head = &lowered_qualified[..qualified.len().min(MAX_FUZZY_BYTES)];
        (query.occurs_in(&found.lowered).then(&mut unbroken).flatten())
            .or_else(|| Some(hit(Fit::Scattered, query.score_scattered(qualified, head)?)))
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
