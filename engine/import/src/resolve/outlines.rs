//! Notes what decides the layouts of the user's class templates, so that they can be compared with no instance.

use cxxray_model::{Pattern, PatternMember};

use super::{Resolver, syntax};
use crate::dump::{Flags, Kind, NodeIndex, Unit};

impl Resolver<'_> {
    pub(super) fn outline_templates(&mut self) {
        let unit = self.unit;
        let is_users =
            |index: NodeIndex| unit[index].location.is_some_and(|at| !self.model[at.file].is_system);
        let partials: Vec<NodeIndex> = (unit.nodes())
            .filter(|&(index, node)| node.kind == Kind::PartialSpecialization && is_users(index))
            .map(|(index, _)| index)
            .collect();
        let mut patterns = Vec::new();
        for (id, source) in self.templates.iter() {
            let records = source.declarations.iter().filter_map(|&it| unit.child(it, Kind::Record));
            let mut records = records.filter(|&(index, _)| is_users(index)).map(|(index, _)| index);
            let Some(primary) =
                records.clone().find(|&it| unit[it].has(Flags::DEFINITION)).or(records.next())
            else {
                continue;
            };
            let is_own = |&&it: &&NodeIndex| {
                unit[it].name == unit[primary].name && self.region_of(it) == source.region
            };
            let bodies = [&primary].into_iter().chain(partials.iter().filter(is_own));
            let members = bodies.flat_map(|&body| members(unit, body)).collect();
            patterns.push((id, Pattern { location: unit[primary].location, members }));
        }
        for (id, pattern) in patterns {
            self.model.templates[id].pattern = Some(pattern);
        }
    }
}

fn members(unit: &Unit, body: NodeIndex) -> Vec<PatternMember> {
    let owner = if unit[body].kind == Kind::Record { unit[body].parent } else { body };
    let parameters: Vec<&str> = unit.template_parameters(owner).map(|(_, it)| &unit[it.name]).collect();
    unit.fold(body, |index, inner: Vec<Vec<PatternMember>>| {
        let node = &unit[index];
        let is_function = node.kind.is_function();
        if !is_function && !matches!(node.kind, Kind::Base | Kind::Field) {
            return inner.concat();
        }
        let is_dependent = syntax::words(&unit[node.ty]).any(|word| parameters.contains(&word));
        let mut spelling =
            numbered(&unit[if is_dependent { node.ty } else { node.plainest_type() }], &parameters);
        if node.kind == Kind::Base && node.has(Flags::VIRTUAL) {
            spelling.insert_str(0, "virtual ");
        }
        if let Some((_, width)) = unit.children(index).next().filter(|_| node.has(Flags::BIT_FIELD)) {
            spelling += &format!(" : {}", &unit[width.value]);
        }
        let name = if node.kind == Kind::Destructor { "~" } else { &unit[node.name] };
        vec![PatternMember { name: name.to_owned(), spelling, is_function }]
    })
}

/// A type with its parameters by position, and without the place of an unnamed record.
fn numbered(spelling: &str, parameters: &[&str]) -> String {
    let spelling = spelling.split_once(" at ").map_or(spelling, |(before, _)| before);
    let pieces = spelling.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_');
    let number = |piece: &str| {
        let word = syntax::words(piece).next()?;
        let position = parameters.iter().position(|it| *it == word)?;
        Some(piece.replacen(word, &format!("${position}"), 1))
    };
    pieces.map(|piece| number(piece).unwrap_or_else(|| piece.to_owned())).collect()
}
