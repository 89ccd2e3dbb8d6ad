//! Fuzzy search over the names of types and of their members.

use std::cmp::Reverse;

use cxxray_layout::offsets::{self, Found};
use cxxray_model::{Decl, Order as _};
use cxxray_protocol::list::{ListRow, ListTypes, Order, TypeList};
use rustc_hash::FxHashSet;

use crate::Dump;
use crate::query::Query;
use crate::spelling::notes;

/// Scattered letters can be found in any long enough template argument list, so only this much is searched for them.
const MAX_FUZZY_BYTES: usize = 80;
/// Every keystroke sends the page all the hits.
const MAX_HITS: usize = 200;
/// Unnamed records are searched down to this depth.
const MAX_DEPTH: usize = 8;
/// A member that has the very name goes before one that only holds it.
const EXACT_BONUS: u32 = 1000;

/// How a type matches, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholeName,
    InName,
    InQualifiedName,
    InMember,
    Scattered,
}

struct Hit {
    decl: Decl,
    fit: Fit,
    score: u32,
    member: Option<String>,
}

impl Dump {
    pub(crate) fn search(&self, question: &ListTypes) -> TypeList {
        let words = question.search.trim();
        if words.starts_with('+') {
            return TypeList {
                rows: self.offset_rows(question.within.as_deref(), words).unwrap_or_default(),
                left_off: 0,
            };
        }
        let mut query = Query::new(words);
        let mut hits: Vec<_> =
            self.catalog.listed().filter_map(|decl| self.try_match(decl, &mut query)).collect();
        hits.order_by_cached_key(|hit| {
            let length = self.model.header(hit.decl).qualified_name.len();
            (hit.fit == Fit::Scattered, !self.model.is_mine(hit.decl), hit.fit, Reverse(hit.score), length)
        });
        let row = |&hit: &&Hit| {
            let row = self.type_row(hit.decl, 0, Order::Name);
            match &hit.member {
                Some(member) => ListRow { context: format!(".{member}"), find: member.clone(), ..row },
                None => {
                    ListRow { context: notes([Some(self.split_name(hit.decl).0), Some(&row.context)]), ..row }
                }
            }
        };
        // An instance that is named in full stands alone, so that Enter opens it.
        let template = |hit: &Hit| {
            self.template_name(hit.decl).filter(|_| hit.fit != Fit::WholeName || !words.contains('<'))
        };
        let (mut shown, mut templates, mut count) = (Vec::new(), FxHashSet::default(), 0);
        for hit in &hits {
            let name = template(hit);
            let is_instance = name.is_some_and(|name| templates.contains(name));
            if is_instance || count < MAX_HITS {
                count += usize::from(!is_instance);
                templates.extend(name);
                shown.push((name, hit));
            }
        }
        let mut rows = Vec::new();
        self.add_rows(&mut rows, &shown, &question.toggled, &row);
        TypeList { rows, left_off: hits.len() - shown.len() }
    }

    /// What lies at an offset of a record.
    fn offset_rows(&self, key: Option<&str>, words: &str) -> Option<Vec<ListRow>> {
        let found =
            offsets::find(&self.model, &self.layouts, self.find_record(key?).ok()?, offsets::parse(words)?);
        let owner = self.type_row(self.find(key?).ok()?, 0, Order::Name);
        let row = |found: Found| ListRow {
            label: found.path,
            context: found.type_name,
            kind: String::new(),
            find: words.to_owned(),
            figure: format!("{:#x}", found.part.bit_offset / 8),
            ..owner.clone()
        };
        Some(found.into_iter().map(row).collect())
    }

    fn try_match(&self, decl: Decl, query: &mut Query) -> Option<Hit> {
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
        if let Some((score, member)) = self.best_member(decl, query, 0) {
            return Some(Hit { member: Some(member), ..hit(Fit::InMember, score) });
        }
        let head = &qualified[..qualified.floor_char_boundary(MAX_FUZZY_BYTES)];
        Some(hit(Fit::Scattered, query.score_scattered(head)?))
    }

    /// The name of a type, and its qualified name.
    fn names(&self, decl: Decl) -> [&str; 2] {
        let header = self.model.header(decl);
        [if header.name.is_empty() { self.split_name(decl).1 } else { &header.name }, &header.qualified_name]
    }

    /// The score and path of the enumerator or field that matches best, through unnamed and anonymous records.
    fn best_member(&self, decl: Decl, query: &mut Query, depth: usize) -> Option<(u32, String)> {
        let model = &self.model;
        let (fields, enumerators) = match decl {
            Decl::Record(id) => (model.fields(id), &[][..]),
            Decl::Enum(id) => (&[][..], &model[id].enumerators[..]),
            Decl::Alias(_) => return None,
        };
        let names = fields.iter().map(|it| &it.name).chain(enumerators.iter().map(|it| &it.name));
        let mut score =
            |name: &str| Some(query.score_unbroken(name)? + u32::from(name == query.text) * EXACT_BONUS);
        let own = names.rev().filter_map(|name| Some((score(name)?, name))).max_by_key(|it| it.0);
        let own = own.map(|(score, name)| (score, name.clone()));
        let inner = fields.iter().filter(|_| depth < MAX_DEPTH).filter_map(|field| {
            let held = model
                .held_record(field.ty)
                .filter(|&id| model[id].header.name.is_empty() && model[id].typedef_name.is_none())?;
            let (score, path) = self.best_member(Decl::Record(held), query, depth + 1)?;
            let step = if field.name.is_empty() {
                ""
            } else if model.as_record(field.ty).is_some() {
                "."
            } else {
                "[0]."
            };
            Some((score, format!("{}{step}{path}", field.name)))
        });
        inner.chain(own).max_by_key(|it| it.0)
    }
}
