//! Compares class templates by their text, which is all there is of one that the dump does not instantiate.

use cxxray_model::{Builtin, Decl, Pattern, PatternMember, RecordId, Scope, TemplateId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Fact, HARMLESS, MISREAD, RECOMPILE};
use super::graph::{Graph, is_in_interface};
use super::likeness::{Reach, template_name};
use super::{Kind, Verdict};

impl<'a> Graph<'a> {
    pub(super) fn compare_templates(&mut self) {
        if self.matcher.sides.iter().any(|side| !side.model.origin().has_linkage) {
            return;
        }
        let [old, new] = self.matcher.sides.map(|side| {
            let model = side.model;
            let is_nested_in_instance =
                |scope| matches!(scope, Scope::Record(id) if model[id].specialization.is_some());
            let templates = model.templates.iter().filter(|(_, it)| !is_nested_in_instance(it.scope));
            let patterns =
                templates.filter_map(|(id, it)| Some((template_name(model, id), it.pattern.as_ref()?)));
            patterns.filter(|(_, it)| is_in_interface(model, it.location)).collect::<Vec<_>>()
        });
        (self.counts[0], self.counts[1]) = (self.counts[0] + old.len(), self.counts[1] + new.len());
        let by_name: FxHashMap<&String, &Pattern> = new.iter().map(|(name, it)| (name, *it)).collect();
        for (name, pattern) in &old {
            self.add_template(name, [Some(pattern), by_name.get(name).copied()]);
        }
        for (name, pattern) in &new {
            self.add_template(name, [None, Some(pattern)]);
        }
    }

    fn add_template(&mut self, name: &str, patterns: [Option<&Pattern>; 2]) -> usize {
        if let Some(&known) = self.templates.get(name) {
            return known;
        }
        let side = usize::from(patterns[1].is_some());
        let index =
            self.add(name.to_owned(), Kind::Template, side, patterns[side].and_then(|it| it.location));
        self.templates.insert(name.to_owned(), index);
        let node = &mut self.nodes[index];
        match patterns {
            [Some(old), Some(new)] => match difference(&old.members, &new.members) {
                Ok(fact) => {
                    node.facts.extend(fact.into_iter().flat_map(|fact| [fact, outline(&new.members)]))
                }
                Err(doubt) => node.doubt = Some(doubt),
            },
            [Some(_), None] => {
                node.facts.push(Fact::new(Verdict::SourceOnly, "it was removed".to_owned(), RECOMPILE))
            }
            [None, _] => node.facts.push(Fact::new(Verdict::Compatible, "it was added".to_owned(), HARMLESS)),
        }
        index
    }

    /// Makes an instance rest on its template and, where it has no members to show that, on its arguments.
    pub(super) fn follow_template(&mut self, index: usize, ids: [RecordId; 2]) {
        let [Some(old), Some(new)] =
            self.matcher.both(ids, |side, id| side.model[id].specialization.as_ref())
        else {
            return;
        };
        let is_instantiated =
            self.matcher.both(ids, |side, id| side.model[id].definition.is_some()) == [true; 2];
        for (a, b) in old.arguments.iter().zip(&new.arguments).take(old.significant) {
            if let Some(types) = a.as_type().zip(b.as_type()) {
                let mut found = self.matcher.compare(types.into());
                found.pairs.iter_mut().filter(|_| is_instantiated).for_each(|pair| pair.1 = Reach::Pointer);
                self.follow(index, found);
            }
        }
        let model = self.matcher.sides[0].model;
        if !model.is_mine(Decl::Record(ids[0])) {
            return;
        }
        match self
            .matcher
            .both([old.template, new.template], |side, id: TemplateId| side.model[id].pattern.as_ref())
        {
            patterns @ [Some(_), Some(_)] => {
                let template = self.add_template(&template_name(model, old.template), patterns);
                self.nodes[index].uses.push((template, Reach::Value));
            }
            _ if !is_instantiated => {
                let name = &model[ids[0]].header.qualified_name;
                let doubt = format!(
                    "It is named but not instantiated. Add `static_assert(sizeof({name}) > 0);` and dump both sides again."
                );
                self.nodes[index].doubt = Some(doubt);
            }
            _ => {}
        }
    }
}

/// The first difference between the members of two templates, or why it cannot be told whether there is one.
fn difference(old: &[PatternMember], new: &[PatternMember]) -> Result<Option<Fact>, String> {
    let [old_names, new_names] =
        [old, new].map(|all| all.iter().map(|it| it.name.as_str()).collect::<FxHashSet<_>>());
    let breaking = |text: String| Ok(Some(Fact::new(Verdict::Breaking, text, MISREAD)));
    let (mut renamed, mut doubt) = (None, None);
    for is_function in [false, true] {
        let [old, new] =
            [old, new].map(|all| all.iter().filter(|it| it.is_function == is_function).collect::<Vec<_>>());
        let is_same_count = old.len() == new.len();
        for at in 0..old.len().max(new.len()) {
            match (old.get(at), new.get(at)) {
                (Some(a), Some(b)) if a == b => {}
                (Some(a), Some(b)) if a.name == b.name && is_plainly_another(&a.spelling, &b.spelling) => {
                    return breaking(format!(
                        "{} was `{}` and is now `{}`",
                        subject(a),
                        a.spelling,
                        b.spelling
                    ));
                }
                (Some(a), Some(b)) if a.name == b.name => {
                    doubt = Some(format!(
                        "{} was `{}` and is now `{}`, which may be one type. Instantiate the template in a header and compare that type.",
                        subject(a),
                        a.spelling,
                        b.spelling
                    ));
                }
                (Some(a), Some(b))
                    if is_same_count
                        && a.spelling == b.spelling
                        && !new_names.contains(&*a.name)
                        && !old_names.contains(&*b.name) =>
                {
                    renamed = Some(Fact::new(
                        Verdict::SourceOnly,
                        format!("`{}` is now named `{}`", a.name, b.name),
                        RECOMPILE,
                    ));
                }
                (Some(a), Some(b))
                    if is_same_count && new_names.contains(&*a.name) && old_names.contains(&*b.name) =>
                {
                    return breaking(format!("{} now comes before {}", subject(b), subject(a)));
                }
                (_, Some(b)) if new.len() > old.len() || !old_names.contains(&*b.name) => {
                    return breaking(format!("{} was added", subject(b)));
                }
                (Some(a), _) => return breaking(format!("{} was removed", subject(a))),
                (None, _) => {}
            }
        }
    }
    doubt.map_or(Ok(renamed), Err)
}

/// It makes the id of a finding depend on every member, and not only on the first that differs.
fn outline(members: &[PatternMember]) -> Fact {
    let members: Vec<String> = members.iter().map(|it| format!("{}: {}", it.name, it.spelling)).collect();
    Fact::new(Verdict::Compatible, format!("it now has `{}`", members.join("; ")), HARMLESS)
}

fn subject(member: &PatternMember) -> String {
    match member.name.as_str() {
        "" => format!("`{}`", member.spelling),
        "~" => "the virtual destructor".to_owned(),
        name => format!("`{name}`"),
    }
}

/// Whether two spellings differ in nothing that could be a typedef.
fn is_plainly_another(old: &str, new: &str) -> bool {
    let [old, new] = [old, new]
        .map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_').collect::<FxHashSet<_>>());
    let is_plain = |word: &&str| {
        word.chars().all(|it| it.is_ascii_digit())
            || matches!(*word, "unsigned" | "signed" | "virtual")
            || Builtin::from_spelling(word).is_some()
    };
    old.symmetric_difference(&new).all(is_plain)
}
