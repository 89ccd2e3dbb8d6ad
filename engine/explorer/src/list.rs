//! The type list.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cxxray_model::{Decl, Order as _, Scope};
use cxxray_protocol::list::{Grouping, ListRow, ListTypes, Order, Target, TypeList};
use rustc_hash::FxHashMap;

use crate::describe::is_sizeless;
use crate::spelling::file_name;
use crate::{Dump, is_open};

/// With more types of the user's than this, their groups start closed.
const MAX_TYPES_UNFOLDED: usize = 300;

impl Dump {
    pub(crate) fn list_types(&self, question: &ListTypes) -> TypeList {
        if !question.search.trim().is_empty() {
            return self.search(question);
        }
        let (mine, system): (Vec<_>, Vec<_>) =
            self.catalog.listed().partition(|&decl| self.model.is_mine(decl));
        let mut list = ListBuilder { dump: self, question, rows: Vec::new() };
        list.add_part("My types", &mine, true);
        list.add_part("Standard and system", &system, mine.is_empty());
        TypeList { rows: list.rows, left_off: 0 }
    }

    /// A type's row, labelled without its namespace.
    pub(crate) fn type_row(&self, decl: Decl, depth: u32, order: Order) -> ListRow {
        let figure = match order {
            Order::Padding => {
                self.extent(decl).map(|it| format!("{} of {}", it.padding, short_size(it.size)))
            }
            Order::Name | Order::Size => self.size(decl).map(short_size),
        };
        ListRow {
            depth,
            label: self.split_name(decl).1.to_owned(),
            context: self.namesake_place(decl).unwrap_or_default(),
            kind: self.keyword(decl).to_owned(),
            find: String::new(),
            figure: figure
                .unwrap_or_else(|| if is_sizeless(&self.model, decl) { "" } else { "?" }.to_owned()),
            target: Target::Type(self.key(decl)),
        }
    }

    /// Where a type is, if another has the same qualified name.
    fn namesake_place(&self, decl: Decl) -> Option<String> {
        let location =
            self.model.header(decl).location.filter(|_| self.catalog.has_namesake(&self.model, decl))?;
        Some(self.location(location).short)
    }

    /// The qualified name of the template that a type is an instance of, or lies in one of.
    pub(crate) fn template_name(&self, decl: Decl) -> Option<&str> {
        Some(self.model.header(decl).qualified_name.split_once('<')?.0)
    }

    /// Adds a row for each item, and gathers those of one template under a row where the first of them would be.
    pub(crate) fn add_rows<T>(
        &self,
        rows: &mut Vec<ListRow>,
        items: &[(Option<&str>, T)],
        toggled: &[String],
        row: &dyn Fn(&T) -> ListRow,
    ) {
        let mut instances = FxHashMap::<&str, Vec<&T>>::default();
        for (template, item) in items {
            template.iter().for_each(|name| instances.entry(name).or_default().push(item));
        }
        instances.retain(|_, instances| instances.len() > 1);
        for (template, item) in items {
            let Some((name, instances)) = template.and_then(|name| Some((name, instances.get_mut(name)?)))
            else {
                rows.push(row(item));
                continue;
            };
            let instances = std::mem::take(instances);
            let Some(first) = instances.first().map(|&item| row(item)) else { continue };
            let id = format!("{name}<>");
            let (open, stem) = (is_open(&id, false, toggled), first.label.find('<').unwrap_or(0));
            let (label, figure) = (format!("{}<…>", &first.label[..stem]), format!("×{}", instances.len()));
            rows.push(ListRow {
                label,
                kind: "template".to_owned(),
                figure,
                target: Target::Group { id, open },
                ..first
            });
            for row in instances.into_iter().filter(|_| open).map(row) {
                let label = row.label.get(stem..).unwrap_or_default().to_owned();
                rows.push(ListRow { depth: row.depth + 1, label, ..row });
            }
        }
    }

    /// A qualified name as its namespaces and the rest.
    pub(crate) fn split_name(&self, decl: Decl) -> (&str, &str) {
        let header = self.model.header(decl);
        let is_written = |scope: &Scope| matches!(*scope, Scope::Namespace(id) if !self.model[id].is_inline || self.model[id].name.is_empty());
        let name = header.qualified_name.as_str();
        let namespaces = self.model.enclosing(header.scope).filter(is_written).count();
        match name.match_indices("::").take(namespaces).last() {
            Some((end, _)) => (&name[..end], &name[end + 2..]),
            None => ("", name),
        }
    }

    pub(crate) fn size(&self, decl: Decl) -> Option<u64> {
        Some(self.layouts.size_of(&self.model, self.model.header(decl).ty)?.size)
    }

    pub(crate) fn path_of(&self, decl: Decl) -> &str {
        self.model.header(decl).location.map_or("", |location| &self.model[location.file].path)
    }
}

struct ListBuilder<'a> {
    dump: &'a Dump,
    question: &'a ListTypes,
    rows: Vec<ListRow>,
}

impl ListBuilder<'_> {
    fn add_part(&mut self, title: &str, types: &[Decl], starts_open: bool) {
        if types.is_empty() || !self.add_heading(title.to_owned(), [title, ""], 0, types.len(), starts_open) {
            return;
        }
        let mut groups = BTreeMap::<[&str; 2], Vec<Decl>>::new();
        for &decl in types {
            let path = self.dump.path_of(decl);
            let group = match self.question.grouping {
                Grouping::Namespace => [self.dump.split_name(decl).0, ""],
                Grouping::File => [file_name(path), path],
            };
            groups.entry(group).or_default().push(decl);
        }
        let groups_start_open = groups.len() == 1 || (starts_open && types.len() <= MAX_TYPES_UNFOLDED);
        let is_lone = groups.len() == 1;
        for ([label, path], types) in groups {
            if label.is_empty() && is_lone {
                self.add_types(types, 1);
                continue;
            }
            let names = [if label.is_empty() { "(global)" } else { label }, path.trim_end_matches(label)];
            if self.add_heading(format!("{title}/{label}/{path}"), names, 1, types.len(), groups_start_open) {
                self.add_types(types, 2);
            }
        }
    }

    /// Returns whether the heading is open.
    fn add_heading(
        &mut self,
        id: String,
        names: [&str; 2],
        depth: u32,
        count: usize,
        starts_open: bool,
    ) -> bool {
        let open = is_open(&id, starts_open, &self.question.toggled);
        let [label, context] = names.map(str::to_owned);
        self.rows.push(ListRow {
            depth,
            label,
            context,
            kind: String::new(),
            find: String::new(),
            figure: count.to_string(),
            target: Target::Group { id, open },
        });
        open
    }

    fn add_types(&mut self, mut types: Vec<Decl>, depth: u32) {
        let (dump, order) = (self.dump, self.question.order);
        types.order_by_cached_key(|&decl| {
            let weight = match order {
                Order::Name => None,
                Order::Size => dump.size(decl),
                Order::Padding => dump.extent(decl).map(|extent| extent.padding),
            };
            let label = dump.split_name(decl).1;
            // Reserved names, which are a library's private ones, go last.
            (Reverse(weight), label.starts_with(['_', '(']), label.to_ascii_lowercase())
        });
        let row = |&decl: &Decl| match dump.type_row(decl, depth, order) {
            row if row.context.is_empty() && self.question.grouping == Grouping::File => {
                ListRow { context: dump.split_name(decl).0.to_owned(), ..row }
            }
            row => row,
        };
        let types: Vec<_> = types.into_iter().map(|decl| (dump.template_name(decl), decl)).collect();
        dump.add_rows(&mut self.rows, &types, &self.question.toggled, &row);
    }
}

pub(crate) fn short_size(bytes: u64) -> String {
    let units = [("TiB", 40), ("GiB", 30), ("MiB", 20), ("KiB", 10)];
    match units.into_iter().find(|(_, shift)| bytes >= 10_000 && bytes >> shift > 0) {
        Some((unit, shift)) => format!("{:.1} {unit}", bytes as f64 / (1_u64 << shift) as f64),
        None => format!("{bytes} B"),
    }
}
