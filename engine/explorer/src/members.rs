//! A record's member tree, as far as the user has expanded it.

use cxxray_layout::advice::straddlers;
use cxxray_layout::{Layouts, Member, Part, PartKind, offsets};
use cxxray_model::{Field, Model, RecordId, Scope, Type};
use cxxray_protocol::Error;
use cxxray_protocol::layout::{LayoutView, MAX_BYTES_PER_LINE, MemberRow, RowKind, ShowLayout};
use cxxray_protocol::types::{Span, Spelling};

use crate::byte_map::{Piece, byte_map, bytes_per_line};
use crate::spelling::{comment_text, restriction};
use crate::{Dump, MAX_ROWS, is_open};

/// Bases start open only until there are this many rows: stacked diamonds double with each level.
const MAX_ROWS_UNFOLDED: usize = 2000;
/// A wider line has no room to number its bits.
const MAX_BYTES_WITH_BITS: u64 = 4;

impl Dump {
    pub(crate) fn layout_view(&self, question: &ShowLayout) -> Result<LayoutView, Error> {
        let tree = self.member_tree(&question.key, question.cache_line_bytes.max(MAX_BYTES_PER_LINE))?;
        let tree = MemberTree { is_hex: question.is_hex, ..tree };
        Ok(match question.is_reordered.then(|| self.reordered(tree.record)).flatten() {
            Some(model) => {
                let layouts = Layouts::new(&model, self.layouts.settings().clone());
                MemberTree { model: &model, layouts: &layouts, ..tree }.view(question)
            }
            None => tree.view(question),
        })
    }

    pub(crate) fn member_tree(&self, key: &str, cache_line_bytes: u64) -> Result<MemberTree<'_>, Error> {
        let record = self.find_record(key)?;
        Ok(MemberTree {
            dump: self,
            model: &self.model,
            layouts: &self.layouts,
            record,
            cache_line_bytes,
            is_hex: false,
        })
    }
}

/// A record of a dump, laid out for the dump's target or for another.
pub(crate) struct MemberTree<'a> {
    pub(crate) dump: &'a Dump,
    /// The dump's own, or one with the record's members reordered.
    pub(crate) model: &'a Model,
    pub(crate) layouts: &'a Layouts,
    pub(crate) record: RecordId,
    pub(crate) cache_line_bytes: u64,
    pub(crate) is_hex: bool,
}

/// A row to be.
struct Node {
    part: Part,
    portion: Portion,
    path: String,
    depth: u32,
    /// The class of the complete object that it is a part of, and where that starts.
    whole: (RecordId, u64),
}

/// How much of its field a node stands for. An array of records is split in two.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Portion {
    Whole,
    FirstElement,
    OtherElements(u64),
}

impl MemberTree<'_> {
    fn view(&self, ShowLayout { toggled, find, .. }: &ShowLayout) -> LayoutView {
        let Some(layout) = self.layouts.record(self.record) else {
            return LayoutView { rows: self.unplaced_rows(), ..LayoutView::default() };
        };
        let (mut rows, mut pieces, mut colour) = (Vec::new(), Vec::new(), 0);
        let mut pending = self.nodes(None, whole(self.layouts.parts(self.model, self.record)));
        let (finding, mut found, mut around) = (self.find(find), None, None);
        while let Some(node) = pending.pop() {
            let leads_there =
                finding.lies_in(&node.part) && !finding.is(&node.part) && self.field(&node).is_some();
            let starts_open = rows.len() < MAX_ROWS_UNFOLDED && (self.starts_open(&node) || leads_there);
            found = found.or(finding.is(&node.part).then_some(rows.len()));
            around = finding.lies_in(&node.part).then_some(rows.len()).or(around);
            let open = self.has_contents(&node).then(|| is_open(&node.path, starts_open, toggled));
            let row = MemberRow { open, colour, ..self.row(&node) };
            let mut slots = Vec::new();
            if open == Some(true) && node.part.kind == PartKind::VtablePointer {
                slots = self.slot_rows(&row, node.whole.0, (node.part.bit_offset - node.whole.1) / 8);
            }
            if open == Some(true) && row.kind != RowKind::Hidden {
                pending.extend(self.nodes(Some(&node), self.contents(&node)));
            } else {
                let Part { bit_offset, bit_size, .. } = node.part;
                pieces.push(Piece { row: rows.len(), bits: bit_offset..bit_offset + bit_size });
                colour += u32::from(matches!(row.kind, RowKind::Base | RowKind::Field));
            }
            rows.push(row);
            rows.append(&mut slots);
        }
        let straddlers = straddlers(self.model, self.layouts, self.record, self.cache_line_bytes);
        let members = pieces.iter().filter(|it| rows[it.row].kind != RowKind::Padding && !it.bits.is_empty());
        let narrowest = members.map(|it| it.bits.end - it.bits.start).min().unwrap_or(u64::MAX);
        let bytes_per_line = bytes_per_line(layout.size, narrowest);
        let has_bits = bytes_per_line <= MAX_BYTES_WITH_BITS && rows.iter().any(|row| !row.mask.is_empty());
        let is_big_endian = self.layouts.target().is_big_endian;
        LayoutView {
            rows,
            map: byte_map(pieces, bytes_per_line, self.cache_line_bytes),
            bytes_per_line,
            bit_numbers: has_bits
                .then(|| [0, 1, 2, 3, 4, 5, 6, 7].map(|bit| if is_big_endian { 7 - bit } else { bit })),
            is_hex: self.is_hex,
            found: found.or(around),
            finding: finding.sentence,
            cache_lines: layout.size.div_ceil(self.cache_line_bytes),
            straddlers: (straddlers.into_iter().filter(|it| it.part.kind != PartKind::Padding))
                .take(MAX_ROWS)
                .map(|member| member.path)
                .collect(),
        }
    }

    /// The rows and the map of these members.
    pub(crate) fn view_of(&self, members: Vec<Member>) -> LayoutView {
        let leaves = members.iter().enumerate().filter(|(_, member)| !member.is_group);
        let pieces = leaves.map(|(row, Member { part, .. })| Piece {
            row,
            bits: part.bit_offset..part.bit_offset + part.bit_size,
        });
        let map = byte_map(pieces.collect(), MAX_BYTES_PER_LINE, self.cache_line_bytes);
        let row = |Member { path, depth, part, is_group, .. }: Member| {
            let node =
                Node { part, portion: Portion::Whole, path, depth: depth as u32, whole: (self.record, 0) };
            MemberRow { open: is_group.then_some(true), ..self.row(&node) }
        };
        LayoutView {
            rows: members.into_iter().map(row).collect(),
            map,
            bytes_per_line: MAX_BYTES_PER_LINE,
            ..LayoutView::default()
        }
    }

    fn field(&self, node: &Node) -> Option<&Field> {
        let PartKind::Field { record, index } = node.part.kind else { return None };
        self.model.fields(record).get(index)
    }

    fn starts_open(&self, node: &Node) -> bool {
        node.part.kind != PartKind::VtablePointer
            && self
                .field(node)
                .is_none_or(|field| field.name.is_empty() || node.portion == Portion::FirstElement)
    }

    fn has_contents(&self, node: &Node) -> bool {
        let model = self.model;
        let record = match node.part.kind {
            PartKind::VtablePointer => return model.traits(node.whole.0).is_polymorphic,
            PartKind::Base { record, .. } => Some(record),
            _ => self.field(node).and_then(|field| model.held_record(field.ty)),
        };
        record.is_some_and(|id| !model.traits(id).is_empty)
            && node.part.bit_size > 0
            && !matches!(node.portion, Portion::OtherElements(_))
    }

    fn contents(&self, node: &Node) -> Vec<(Part, Portion)> {
        let model = self.model;
        let array = self.field(node).filter(|field| matches!(model.shape(field.ty), Type::Array(..)));
        let element = array.and_then(|field| self.layouts.record(model.held_record(field.ty)?));
        match element.map(|element| element.size * 8) {
            Some(bits) if node.portion == Portion::Whole && (1..node.part.bit_size).contains(&bits) => {
                let Part { kind, bit_offset, bit_size, .. } = node.part;
                let part = |bit_offset, bit_size, reason: &str| Part {
                    kind,
                    bit_offset,
                    bit_size,
                    reason: reason.to_owned(),
                };
                let others =
                    part(bit_offset + bits, bit_size - bits, "They follow, each laid out like the first.");
                vec![
                    (part(bit_offset, bits, "The first element starts the array."), Portion::FirstElement),
                    (others, Portion::OtherElements(bit_size / bits - 1)),
                ]
            }
            _ => whole(self.layouts.children(model, &node.part)),
        }
    }

    fn row(&self, node: &Node) -> MemberRow {
        let Part { kind, bit_offset, bit_size, ref reason } = node.part;
        let plain = |kind, name| MemberRow { kind, name: vec![Span::plain(name)], ..MemberRow::default() };
        let row = match kind {
            PartKind::VtablePointer => plain(RowKind::Hidden, "vtable pointer"),
            PartKind::VbasePointer => plain(RowKind::Hidden, "vbase pointer"),
            PartKind::Vtordisp => plain(RowKind::Hidden, "vtordisp"),
            PartKind::Padding => plain(RowKind::Padding, "padding"),
            PartKind::Base { record, is_virtual, is_primary } => {
                let kinds = [(is_primary, "primary "), (is_virtual, "virtual "), (bit_size == 0, "empty ")];
                let kind: String = kinds.iter().filter(|kind| kind.0).map(|kind| kind.1).collect();
                let header = &self.model[record].header;
                MemberRow {
                    comment: comment_text(header.comment.as_ref()),
                    ..base_row(self.dump.spell(header.ty, Scope::Record(self.record)), &kind)
                }
            }
            PartKind::Field { record, index } => self.field_row(record, index, node.portion),
        };
        let is_bit_field = self.field(node).is_some_and(|field| field.bit_width.is_some());
        let (byte, bit) = (offsets::written(bit_offset / 8, self.is_hex), bit_offset % 8);
        let mask = offsets::mask(&node.part, self.layouts.target().is_big_endian).filter(|_| is_bit_field);
        let line_bits = self.cache_line_bytes * 8;
        MemberRow {
            path: node.path.clone(),
            depth: node.depth,
            offset: if is_bit_field || bit > 0 { format!("{byte}:{bit}") } else { byte },
            mask: mask.unwrap_or_default(),
            size: if is_bit_field || bit_size % 8 > 0 {
                format!("{bit_size} b")
            } else {
                (bit_size / 8).to_string()
            },
            reason: reason.clone(),
            straddles: row.kind == RowKind::Field && bit_offset % line_bits + bit_size > line_bits,
            ..row
        }
    }

    fn field_row(&self, owner: RecordId, index: usize, portion: Portion) -> MemberRow {
        let model = self.model;
        let field = &model.fields(owner)[index];
        let name = match portion {
            Portion::FirstElement => "(first)",
            Portion::OtherElements(count) => &format!("({count} more)"),
            Portion::Whole if field.name.is_empty() && field.bit_width.is_some() => "(unnamed)",
            Portion::Whole if field.name.is_empty() => "(anonymous)",
            Portion::Whole => &field.name,
        };
        let element = model.held_record(field.ty).filter(|_| portion != Portion::Whole);
        let ty = element.map_or(field.ty, |element| model[element].header.ty);
        let mut type_name = self.dump.spell(ty, Scope::Record(owner));
        type_name.extend(field.bit_width.map(|width| Span::plain(format!(" : {width}"))));
        let facts =
            [restriction(field.access).map(str::to_owned), field.is_mutable.then(|| "mutable".to_owned())];
        MemberRow {
            name: vec![Span::plain(name)],
            type_name,
            comment: comment_text(field.comment.as_ref()),
            place: field.location.map(|location| self.dump.location(location)),
            facts: facts.into_iter().flatten().collect(),
            ..MemberRow::default()
        }
    }

    /// The nodes below `parent`, last first, as a stack wants them.
    fn nodes(&self, parent: Option<&Node>, parts: Vec<(Part, Portion)>) -> Vec<Node> {
        let model = self.model;
        let (path, depth) = parent.map_or(("", 0), |parent| (&parent.path, parent.depth + 1));
        let member = parent
            .and_then(|parent| Some((model.held_record(self.field(parent)?.ty)?, parent.part.bit_offset)));
        let whole = member.or(parent.map(|parent| parent.whole)).unwrap_or((self.record, 0));
        let node = |(part, portion): (Part, Portion)| {
            // A step names no offset, so a row stays open when the target or the order changes.
            let step = match part.kind {
                PartKind::Base { record, is_virtual, .. } => format!("{record:?}{is_virtual}"),
                PartKind::Field { record, index } if portion == Portion::Whole => {
                    let name = &model.fields(record)[index].name;
                    if name.is_empty() { index.to_string() } else { name.clone() }
                }
                PartKind::VtablePointer => "(vtable)".to_owned(),
                _ => String::new(),
            };
            Node { part, portion, path: format!("{path}/{step}"), depth, whole }
        };
        parts.into_iter().rev().map(node).collect()
    }

    /// The bases and fields of a record whose layout is unknown, without numbers.
    fn unplaced_rows(&self) -> Vec<MemberRow> {
        let Some(definition) = &self.model[self.record].definition else { return Vec::new() };
        let bases = definition.bases.iter().map(|base| {
            let name = self.dump.spell(base.ty, Scope::Record(self.record));
            base_row(name, if base.is_virtual { "virtual " } else { "" })
        });
        let fields =
            (0..definition.fields.len()).map(|index| self.field_row(self.record, index, Portion::Whole));
        bases.chain(fields).zip(0..).map(|(row, colour)| MemberRow { colour, ..row }).collect()
    }
}

fn base_row(name: Spelling, kind: &str) -> MemberRow {
    MemberRow {
        kind: RowKind::Base,
        name,
        type_name: vec![Span::plain(format!("{kind}base"))],
        ..MemberRow::default()
    }
}

fn whole(parts: Vec<Part>) -> Vec<(Part, Portion)> {
    parts.into_iter().map(|part| (part, Portion::Whole)).collect()
}
