//! The attributes, comment and access of a declaration.

use cxxray_model::{Access, AlignmentRequest, Attributes, Comment};

use crate::dump::{Flags, Kind, Node, NodeIndex, Unit};

pub(super) fn attributes(unit: &Unit, declaration: NodeIndex) -> Attributes {
    let mut attributes = Attributes::default();
    for (index, attribute) in unit.children(declaration) {
        match attribute.kind {
            Kind::AlignedAttribute => attributes.alignments.push(alignment(unit, index)),
            Kind::PackedAttribute => attributes.is_packed = true,
            Kind::PragmaPackAttribute => attributes.has_pragma_pack = true,
            Kind::VtordispAttribute => attributes.has_pragma_vtordisp = true,
            Kind::ModeAttribute => attributes.has_mode = true,
            Kind::MsStructAttribute => attributes.is_ms_struct = true,
            Kind::EmptyBasesAttribute => attributes.has_empty_bases = true,
            Kind::NoUniqueAddressAttribute => attributes.has_no_unique_address = true,
            Kind::FinalAttribute => attributes.is_final = true,
            Kind::DeprecatedAttribute => attributes.is_deprecated = true,
            Kind::UnavailableAttribute => attributes.is_unavailable = true,
            Kind::InheritanceAttribute if !attribute.has(Flags::IMPLICIT) => {
                attributes.has_inheritance_keyword = true
            }
            Kind::InheritanceAttribute => {
                attributes.has_unspecified_inheritance |= attribute.has(Flags::INHERITED)
            }
            _ => {}
        }
    }
    attributes
}

fn alignment(unit: &Unit, attribute: NodeIndex) -> AlignmentRequest {
    match unit.children(attribute).next() {
        Some((_, operand)) if operand.kind == Kind::Absent => AlignmentRequest::Largest,
        Some((_, operand)) if let Ok(bytes) = unit[operand.value].parse() => AlignmentRequest::Bytes(bytes),
        _ => AlignmentRequest::OfUnsaidType(unit[attribute].location),
    }
}

pub(super) fn comment(unit: &Unit, declaration: NodeIndex) -> Option<Comment> {
    let (_, comment) = unit.child(declaration, Kind::Comment)?;
    let is_trailing = comment
        .location
        .zip(unit[declaration].location)
        .is_some_and(|(comment, name)| comment.file == name.file && comment.offset > name.offset);
    let lines: Vec<&str> = unit[comment.value].split('\n').filter(|line| !is_rule(line)).collect();
    Some(Comment { text: lines.join("\n"), is_trailing })
}

/// Whether a line of a comment only draws a rule. Two dashes alone mean that there are no units.
fn is_rule(line: &str) -> bool {
    line.trim().len() > 3 && line.chars().all(|it| it.is_whitespace() || "-=*/#~_+<>─━═".contains(it))
}

/// The access that a base or a label such as `private:` gives.
pub(super) fn written_access(node: &Node) -> Access {
    if node.has(Flags::PRIVATE) {
        Access::Private
    } else if node.has(Flags::PROTECTED) {
        Access::Protected
    } else {
        Access::Public
    }
}

/// The children of a record, each with the access in force where it stands.
pub(super) fn members(unit: &Unit, record: NodeIndex) -> impl Iterator<Item = (NodeIndex, &Node, Access)> {
    let initial = if unit[record].has(Flags::CLASS) { Access::Private } else { Access::Public };
    unit.children(record).scan(initial, |access, (index, member)| {
        if member.kind == Kind::AccessLabel {
            *access = written_access(member);
        }
        Some((index, member, *access))
    })
}
