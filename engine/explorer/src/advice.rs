//! The ranking by waste, and a better order for one record's members.

use cxxray_layout::advice::{Waste, WasteFilter, ranking, reorder};
use cxxray_model::{Decl, Model, RecordId};
use cxxray_protocol::Error;
use cxxray_protocol::layout::BetterOrder;
use cxxray_protocol::list::{RankWaste, WasteRanking, WasteRow};

use crate::Dump;
use crate::describe::certainty;

impl Dump {
    pub(crate) fn rank_waste(&self, question: RankWaste) -> WasteRanking {
        let filter = WasteFilter {
            includes_system: question.include_system,
            text: question.filter.trim().to_owned(),
            min_bytes: question.min_bytes,
            only_fixable: question.only_fixable,
        };
        let mut wasteful = ranking(&self.model, &self.layouts, &filter);
        let row = |waste: Waste| WasteRow {
            record: self.link(Decl::Record(waste.record)),
            size: waste.size,
            padding: waste.padding_bits / 8,
            saved: waste.saved,
            certainty: certainty(&self.model, &self.layouts, Decl::Record(waste.record)),
        };
        let rows = wasteful.by_ref().take(question.rows).map(row).collect();
        WasteRanking { rows, has_more: wasteful.next().is_some() }
    }

    pub(crate) fn better_order(&self, key: &str) -> Result<Option<BetterOrder>, Error> {
        let record = self.find_record(key)?;
        let found = reorder(&self.model, &self.layouts, record).zip(self.layouts.record(record));
        Ok(found.map(|(better, layout)| BetterOrder {
            size: layout.size,
            better_size: better.size,
            names: (better.order.iter().map(|&index| self.model.fields(record)[index].name.clone()))
                .filter(|name| !name.is_empty())
                .collect(),
            members: better.members,
            warnings: better.warnings,
        }))
    }

    /// The model as it would be with a record's members in their better order, if they have one.
    pub(crate) fn reordered(&self, record: RecordId) -> Option<Model> {
        let order = reorder(&self.model, &self.layouts, record)?.order;
        let mut model = Model::clone(&self.model);
        let fields = order.into_iter().map(|index| self.model.fields(record)[index].clone());
        model.records[record].definition.as_mut()?.fields = fields.collect();
        model.compiler_layouts.remove(&record);
        Some(model)
    }
}
