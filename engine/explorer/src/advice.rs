//! The ranking by waste, and a better order for one record's members.

use cxxray_layout::advice::{self, NoPatch, Reordering, Waste, WasteFilter};
use cxxray_model::{Decl, Model, RecordId};
use cxxray_protocol::Error;
use cxxray_protocol::layout::{BetterOrder, Patch};
use cxxray_protocol::list::{RankWaste, WasteRanking, WasteRow};
use rustc_hash::FxHashMap;

use crate::describe::certainty;
use crate::spelling::file_name;
use crate::{Dump, MAX_ROWS};

impl Dump {
    pub(crate) fn rank_waste(&self, question: RankWaste) -> WasteRanking {
        let filter = WasteFilter {
            includes_system: question.include_system,
            text: question.filter.trim().to_owned(),
            min_bytes: question.min_bytes,
            only_fixable: question.only_fixable,
        };
        let (mut groups, mut numbers) = (Vec::<(Option<&str>, Vec<Waste>)>::new(), FxHashMap::default());
        for waste in advice::padded(&self.model, &self.layouts, &filter) {
            let template = self.template_name(Decl::Record(waste.record));
            let number = template.map_or(groups.len(), |name| *numbers.entry(name).or_insert(groups.len()));
            groups.extend((number == groups.len()).then(|| (template, Vec::new())));
            groups[number].1.push(waste);
        }
        let row = |waste: Waste| WasteRow {
            record: self.link(Decl::Record(waste.record)),
            size: waste.size,
            padding: waste.padding_bits / 8,
            saved: waste.saved,
            certainty: certainty(&self.model, &self.layouts, Decl::Record(waste.record)),
            template: None,
        };
        let mut rows = groups.into_iter().filter_map(|(template, wastes)| {
            let wastes =
                wastes.into_iter().filter_map(|it| it.with_saving(&self.model, &self.layouts, &filter));
            let instances: Vec<WasteRow> = wastes.take(MAX_ROWS).map(row).collect();
            let first = instances.first()?.clone();
            let template = template.filter(|_| instances.len() > 1).map(|name| (name.to_owned(), instances));
            Some(WasteRow { template, ..first })
        });
        WasteRanking { rows: rows.by_ref().take(question.rows).collect(), has_more: rows.next().is_some() }
    }

    pub(crate) fn better_order(&self, key: &str) -> Result<Option<BetterOrder>, Error> {
        let record = self.find_record(key)?;
        let Some(((better, patch), layout)) = self.reordering(record).zip(self.layouts.record(record)) else {
            return Ok(None);
        };
        let header =
            advice::header_of(&self.model, record).filter(|_| matches!(patch, Err(NoPatch::Missing)));
        Ok(Some(BetterOrder {
            size: layout.size,
            better_size: better.size,
            names: better.names(&self.model, record),
            patch: patch.map_err(|reason| reason.to_string()),
            missing_header: header.map(|path| file_name(path).to_owned()),
            warnings: better.warnings,
        }))
    }

    fn reordering(&self, record: RecordId) -> Option<(Reordering, Result<Patch, NoPatch>)> {
        let mut better = advice::reorder(&self.model, &self.layouts, record)?;
        let header = advice::header_of(&self.model, record).and_then(|path| Some((path, self.code(path)?)));
        let patch = header.ok_or(NoPatch::Missing).and_then(|(path, code)| {
            let edit = advice::rewrite(&self.model, &self.layouts, record, &code, &mut better)?;
            let members = String::from_utf8_lossy(&edit.text).into();
            let dropped = self
                .originals
                .dropped_path(path)
                .filter(|_| path.starts_with(['/', '.']) || path.contains(':'));
            Ok(Patch {
                diff: advice::unified_diff(dropped.as_deref().unwrap_or(path), &code, &[edit]).into(),
                members,
            })
        });
        Some((better, patch))
    }

    /// The model as it would be with a record's members in their better order, if they have one.
    pub(crate) fn reordered(&self, record: RecordId) -> Option<Model> {
        let order = self.reordering(record)?.0.order;
        let mut model = Model::clone(&self.model);
        let fields = order.into_iter().map(|index| self.model.fields(record)[index].clone());
        model.records[record].definition.as_mut()?.fields = fields.collect();
        model.compiler_layouts.remove(&record);
        Some(model)
    }
}
