//! What holds, points to, derives from or renames a type.

use cxxray_layout::advice::{Use, UseKind, used_by};
use cxxray_model::{Decl, Scope, Type};
use cxxray_protocol::Error;
use cxxray_protocol::types::{Entry, Section, Span};

use crate::{Dump, section};

impl Dump {
    pub(crate) fn uses(&self, key: &str) -> Result<Vec<Section>, Error> {
        let (model, decl) = (&self.model, self.find(key)?);
        let uses = used_by(model, decl);
        let of_kind =
            |title, kind| section(title, uses.iter().filter(|it| it.kind == kind), |it| self.use_entry(it));
        let target_of = |&ty: &_| if let Type::Alias(id) = model[ty] { Some(model[id].target) } else { None };
        let aliases = self.catalog.listed().filter_map(|other| {
            let target = target_of(&model.header(other).ty)?;
            let mut steps = std::iter::successors(Some(target), target_of);
            steps.any(|ty| ty == model.header(decl).ty).then_some((other, target))
        });
        let sections = [
            of_kind("Held by value in", UseKind::Holds),
            of_kind("Pointed to by", UseKind::PointsTo),
            of_kind("A template argument in", UseKind::AsArgument),
            of_kind("A base of", UseKind::Derives),
            section("Named by", aliases, |(alias, target)| {
                Entry::new(self.spell_decl(alias), self.spell(target, Scope::Global))
            }),
        ];
        Ok(sections.into_iter().flatten().collect())
    }

    fn use_entry(&self, found: &Use) -> Entry {
        let mut code = self.spell_decl(Decl::Record(found.record));
        let Some(field) = found.field.map(|index| &self.model.fields(found.record)[index]) else {
            let note = (found.kind != UseKind::Derives).then(|| Span::plain("in a base"));
            return Entry::new(code, note.into_iter().collect());
        };
        code.push(Span::plain(format!(
            "::{}",
            if field.name.is_empty() { "(anonymous)" } else { &field.name }
        )));
        Entry {
            code,
            note: self.spell(field.ty, Scope::Record(found.record)),
            place: field.location.map(|at| self.location(at)),
        }
    }
}
