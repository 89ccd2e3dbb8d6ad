//! Compares the enumerators of two enums.

use cxxray_model::{Decl, EnumId, Enumerator};
use rustc_hash::FxHashMap;

use super::Verdict;
use super::facts::{Fact, HARMLESS, RECOMPILE};
use super::graph::Graph;
use super::likeness::has_stable_name;

const STALE_VALUE: &str = "old code has the old number built in";

impl<'a> Graph<'a> {
    /// An unnamed enum may be on one side only, with its enumerators in another there.
    pub(super) fn compare_enums(&mut self, index: usize, ids: [Option<EnumId>; 2]) {
        let [old, new] =
            self.matcher.both(ids, |side, id| id.map_or(&[][..], |id| &side.model[id].enumerators));
        let own = [old, new]
            .map(|all| all.iter().map(|it| (it.name.as_str(), it.value)).collect::<FxHashMap<_, _>>());
        let value_on = |side: usize, enumerator: &Enumerator| {
            own[side].get(enumerator.name.as_str()).copied().or_else(|| {
                let model = self.matcher.sides[1 - side].model;
                let name = model.name_in(model[ids[1 - side]?].header.scope, &enumerator.name);
                Some(self.matcher.names[side].enumerators.get(&name)?.1)
            })
        };
        let mut added: Vec<Option<&Enumerator>> =
            new.iter().filter(|it| value_on(0, it).is_none()).map(Some).collect();
        let mut facts = Vec::new();
        for enumerator @ Enumerator { name, value, .. } in old {
            let mut renamed = || added.iter_mut().find(|it| it.is_some_and(|it| it.value == *value))?.take();
            facts.push(match value_on(1, enumerator) {
                Some(now) if now == *value => continue,
                Some(now) => value_change(name, format!("`{name}` was {value} and is now {now}")),
                None if let Some(other) = renamed() => Fact::new(
                    Verdict::SourceOnly,
                    format!("`{name}` is now named `{}`", other.name),
                    RECOMPILE,
                ),
                None if new
                    .iter()
                    .any(|it| it.value == *value && own[0].get(it.name.as_str()) == Some(value)) =>
                {
                    Fact::new(
                        Verdict::SourceOnly,
                        format!("`{name}`, a second name for {value}, was removed"),
                        RECOMPILE,
                    )
                }
                None => Fact::new(
                    Verdict::Breaking,
                    format!("`{name}`, which was {value}, was removed"),
                    "old code may pass a value that new code does not know",
                ),
            });
        }
        facts.extend(added.into_iter().flatten().map(|it| {
            Fact::new(Verdict::Compatible, format!("`{}` was added as {}", it.name, it.value), HARMLESS)
        }));
        if let [Some(old), Some(new)] = ids {
            let [was_scoped, is_scoped] = self.matcher.both([old, new], |side, id| side.model[id].is_scoped);
            let change = if is_scoped { "now" } else { "no longer" };
            facts.extend((was_scoped != is_scoped).then(|| {
                Fact::new(Verdict::SourceOnly, format!("it is {change} an `enum class`"), RECOMPILE)
            }));
            self.measure(index, self.matcher.both([old, new], |side, id| side.model[id].header.ty));
        }
        self.nodes[index].facts.extend(facts);
        self.name_after_first(index, ids);
    }

    /// The place that an unnamed enum goes by would make the id of its finding change with any edit.
    fn name_after_first(&mut self, index: usize, ids: [Option<EnumId>; 2]) {
        let Some((model, id)) =
            self.matcher.both(ids, |side, id| Some((side.model, id?))).into_iter().flatten().next()
        else {
            return;
        };
        if let Some(first) = model[id].enumerators.first().filter(|_| !has_stable_name(model, Decl::Enum(id)))
        {
            self.nodes[index].name =
                format!("enum {{ {}, … }}", model.name_in(model[id].header.scope, &first.name));
        }
    }
}

/// Any constant that changes is a break, except one that is meant to differ in each release.
pub(super) fn value_change(name: &str, text: String) -> Fact {
    match name.to_ascii_lowercase().contains("version") {
        true => {
            Fact::new(Verdict::Compatible, text, "old code still knows the version that it was built for")
        }
        false => Fact::new(Verdict::Breaking, text, STALE_VALUE),
    }
}
