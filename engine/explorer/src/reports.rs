//! What a view shows, as Markdown or as a file that stands alone.

use cxxray_layout::document::{Block, Document, code};
use cxxray_model::Decl;
use cxxray_protocol::Error;
use cxxray_protocol::compare::{Compared, ComparedRow, Other};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::{LayoutView, Mark, MemberRow, ShowLayout};
use cxxray_protocol::share::{Form, View, WriteReport};
use cxxray_protocol::types::{Certainty, Extent, plain_text};

use crate::compare::in_order;
use crate::describe::{certainty, doubts};
use crate::picture::{Panel, picture};
use crate::{Dump, Workspace};

impl Workspace {
    pub(crate) fn write_report(
        &self,
        id: DumpId,
        WriteReport { view, form }: &WriteReport,
    ) -> Result<String, Error> {
        let dump = self.dump(id)?;
        let write =
            |document: Document| if *form == Form::Markdown { document.markdown() } else { document.html() };
        let names = |other: Other| {
            Ok::<_, Error>(in_order(other, [dump, self.dump(other.dump)?]).map(|it| it.file_name.as_str()))
        };
        match view {
            View::Layout(question) => dump.layout_report(question, *form),
            View::Targets(question) => Ok(write(dump.target_table(&question.key)?.document())),
            View::Changes(question) => {
                let names = names(question.0)?;
                self.list_changes(id, question, |_, comparison| write(comparison.document(names)))
            }
            View::Comparison(question) => {
                let names = names(question.other)?;
                self.compare_type(id, question, |compared, comparison| {
                    let titles = [0, 1].map(|at| {
                        let side = &compared.sides[at];
                        format!(
                            "{} on {}: {}",
                            code(names[at]),
                            side.target,
                            facts(side.extent, side.certainty)
                        )
                    });
                    if *form == Form::File {
                        let title = format!("{}: {}", question.key, compared.changes.verdict);
                        return picture(
                            &title,
                            &[0, 1]
                                .map(|at| Panel { title: &titles[at], layout: &compared.sides[at].layout }),
                        );
                    }
                    let (verdict, sentence) = comparison.summary();
                    let mut blocks = vec![
                        Block::Verdict(verdict, sentence.to_owned()),
                        Block::List(
                            ["Old", "New"]
                                .iter()
                                .zip(titles)
                                .map(|(side, title)| format!("{side}: {title}"))
                                .collect(),
                        ),
                        Block::Table(compared_table(&compared)),
                    ];
                    blocks.extend(comparison.blocks());
                    Document { title: code(&question.key), blocks }.markdown()
                })
            }
        }
    }
}

impl Dump {
    fn layout_report(&self, question: &ShowLayout, form: Form) -> Result<String, Error> {
        let (layout, record) = (self.layout_view(question)?, self.find_record(&question.key)?);
        let (model, layouts, decl) = (&self.model, &self.layouts, Decl::Record(record));
        let facts = match question.is_reordered {
            true => "with its members reordered".to_owned(),
            false => facts(self.extent(decl), certainty(model, layouts, decl)),
        };
        let subtitle = format!("On {}: {facts}", layouts.target().name);
        if form == Form::File {
            return Ok(picture(&question.key, &[Panel { title: &subtitle, layout: &layout }]));
        }
        let mut blocks = vec![Block::Paragraph(subtitle), Block::Table(member_table(&layout))];
        blocks
            .extend(doubts(model, layouts, decl).iter().map(|doubt| Block::Paragraph(doubt.describe(model))));
        Ok(Document { title: code(&question.key), blocks }.markdown())
    }
}

fn facts(extent: Option<Extent>, certainty: Option<Certainty>) -> String {
    let numbers = extent.map(|it| format!("size {}, align {}, padding {}, ", it.size, it.align, it.padding));
    numbers.unwrap_or_default() + &format!("{:?}", certainty.unwrap_or(Certainty::Unknown)).to_lowercase()
}

/// Markdown drops spaces at the start of a cell.
fn indented_name(row: &MemberRow) -> String {
    "· ".repeat(row.depth as usize) + &code(&plain_text(&row.name))
}

fn member_table(layout: &LayoutView) -> Vec<Vec<String>> {
    let row = |it: &MemberRow| {
        vec![it.offset.clone(), it.size.clone(), indented_name(it), code(&plain_text(&it.type_name))]
    };
    [["Offset", "Size", "Member", "Type"].map(str::to_owned).to_vec()]
        .into_iter()
        .chain(layout.rows.iter().map(row))
        .collect()
}

fn compared_table(compared: &Compared) -> Vec<Vec<String>> {
    let row = |ComparedRow { rows, difference }: &ComparedRow| {
        let members: Vec<&MemberRow> =
            (0..2).filter_map(|at| Some(&compared.sides[at].layout.rows[rows[at]?])).collect();
        let both = |get: fn(&MemberRow) -> String| {
            let mut values: Vec<String> = members.iter().copied().map(get).collect();
            values.dedup();
            values.join(" → ")
        };
        let cause = if members[0].mark == Mark::Cause { "root cause" } else { "" };
        let change =
            [difference, cause].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ");
        vec![
            both(|it| it.offset.clone()),
            both(|it| it.size.clone()),
            both(indented_name),
            both(|it| code(&plain_text(&it.type_name))),
            change,
        ]
    };
    let heading = ["Offset", "Size", "Member", "Type", "Change"].map(str::to_owned).to_vec();
    [heading].into_iter().chain(compared.rows.iter().map(row)).collect()
}
