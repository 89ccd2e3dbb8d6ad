//! Where to start in a codebase: its central types, its namespaces and folders, and its variables.

use std::cmp::Reverse;

use cxxray_model::{Decl, Order, RecordId, Scope, Type, needs_first};
use cxxray_protocol::dump::{Area, Landmarks};
use cxxray_protocol::types::{Entry, Section, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::links::links;
use crate::list::short_size;
use crate::{Dump, MAX_ROWS, section};

const TOP_TYPES: usize = 8;
const TOP_GLOBALS: usize = 100;

impl Dump {
    pub(crate) fn survey(&self) -> Landmarks {
        let records = self.my_records();
        let sizes = records.iter().filter_map(|&id| Some((id, self.size(Decl::Record(id))?)));
        let plural = |count: u64| if count == 1 { "" } else { "s" };
        let types = [
            self.top("Most used", self.user_counts(&records).into_iter().collect(), &|it| {
                format!("by {it} type{}", plural(it))
            }),
            self.top("Largest", sizes.collect(), &short_size),
            self.top("Roots of hierarchies", self.family_sizes(&records), &|it| format!("{it} derived")),
        ];
        let mut folders = self.areas(&|decl| self.folder_of(decl).to_owned());
        let shared = shared_folder(&folders).len();
        for folder in &mut folders {
            folder.label = folder.id[shared..].to_owned();
        }
        Landmarks {
            types: types.into_iter().flatten().collect(),
            namespaces: self.areas(&|decl| self.namespace_of(decl)),
            folders,
            globals: self.globals(),
        }
    }

    pub(crate) fn my_records(&self) -> Vec<RecordId> {
        let mine = self.catalog.listed().filter(|&decl| self.model.is_mine(decl));
        mine.filter_map(|decl| if let Decl::Record(id) = decl { Some(id) } else { None }).collect()
    }

    /// The [`Area::id`] of a type's folder.
    pub(crate) fn folder_of(&self, decl: Decl) -> &str {
        let path = self.path_of(decl);
        path.rfind('/').map_or("./", |slash| &path[..=slash])
    }

    /// The [`Area::id`] of a type's namespace.
    pub(crate) fn namespace_of(&self, decl: Decl) -> String {
        format!("{}::", self.split_name(decl).0)
    }

    /// For each record, how many of `users` hold it, point to it or derive from it. Instances of templates do not count.
    pub(crate) fn user_counts(&self, users: &[RecordId]) -> FxHashMap<RecordId, u64> {
        let mut counts = FxHashMap::default();
        for &user in users.iter().filter(|&&id| self.template_name(Decl::Record(id)).is_none()) {
            let used: FxHashSet<RecordId> = links(&self.model, user).iter().map(|link| link.to).collect();
            used.into_iter().filter(|&id| id != user).for_each(|id| *counts.entry(id).or_default() += 1);
        }
        counts
    }

    /// The records with no base among `records`, each with the number of classes below it.
    fn family_sizes(&self, records: &[RecordId]) -> Vec<(RecordId, u64)> {
        let (mut derived, mut has_base) =
            (FxHashMap::<RecordId, Vec<RecordId>>::default(), FxHashSet::default());
        for &id in records {
            for (base, _) in self.model.bases(id).filter(|it| self.model.is_mine(Decl::Record(it.0))) {
                derived.entry(base).or_default().push(id);
                has_base.insert(id);
            }
        }
        let size =
            |root| needs_first([root], |id| derived.get(&id).cloned().unwrap_or_default()).len() as u64 - 1;
        derived.keys().filter(|id| !has_base.contains(id)).map(|&root| (root, size(root))).collect()
    }

    /// The records with the highest scores, and of a template only its first instance.
    fn top(
        &self,
        title: &str,
        mut scores: Vec<(RecordId, u64)>,
        note: &dyn Fn(u64) -> String,
    ) -> Option<Section> {
        scores.order_by_key(|&(id, score)| (Reverse(score), &self.model[id].header.qualified_name));
        let mut templates = FxHashSet::default();
        let firsts = scores
            .into_iter()
            .filter(|it| self.template_name(Decl::Record(it.0)).is_none_or(|it| templates.insert(it)));
        section(title, firsts.take(TOP_TYPES), |(id, score)| {
            let link = self.link(Decl::Record(id));
            Entry::new(vec![Span { text: link.name, key: Some(link.key) }], vec![Span::plain(note(score))])
        })
    }

    fn areas(&self, id_of: &dyn Fn(Decl) -> String) -> Vec<Area> {
        let mut counts = FxHashMap::<String, usize>::default();
        for decl in self.catalog.listed().filter(|&decl| self.model.is_mine(decl)) {
            *counts.entry(id_of(decl)).or_default() += 1;
        }
        let area = |(id, types): (String, usize)| {
            let label = if id == "::" { "(global)" } else { id.trim_end_matches("::") };
            Area { label: label.to_owned(), id, types }
        };
        let mut areas: Vec<Area> = counts.into_iter().map(area).collect();
        areas.order_by(|a, b| (b.types, &a.id).cmp(&(a.types, &b.id)));
        areas.truncate(MAX_ROWS);
        areas
    }

    fn globals(&self) -> Option<Section> {
        let model = &self.model;
        let free = model.globals().iter().filter(|it| !matches!(model.shape(it.ty), Type::Function(_)));
        let mut all: Vec<_> = free.map(|it| (it.scope, &it.name, it.ty)).collect();
        for id in self.my_records().into_iter().filter(|&id| model[id].specialization.is_none()) {
            let statics = model[id].definition.iter().flat_map(|it| &it.statics);
            all.extend(statics.map(|it| (Scope::Record(id), &it.name, it.ty)));
        }
        let size = |ty| self.layouts.size_of(model, ty).map(|it| it.size);
        all.order_by_cached_key(|&(_, name, ty)| (Reverse(size(ty)), name));
        let left_off = all.len().saturating_sub(TOP_GLOBALS);
        let largest = section("Globals", all.into_iter().take(TOP_GLOBALS), |(scope, name, ty)| {
            let key = self.spell(ty, scope).into_iter().find_map(|span| span.key);
            let code = vec![Span { text: model.name_in(scope, name), key }];
            Entry::new(code, vec![Span::plain(size(ty).map_or_else(|| "?".to_owned(), short_size))])
        });
        largest.map(|section| Section { left_off, ..section })
    }
}

/// The folders around all of these, each of which keeps at least its own name.
fn shared_folder(folders: &[Area]) -> &str {
    let first = folders.first().map_or("", |it| it.id.as_str());
    let mut starts = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    starts
        .find(|start| folders.iter().all(|it| it.id.len() > start.len() && it.id.starts_with(start)))
        .unwrap_or("")
}
