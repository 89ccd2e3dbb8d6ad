//! A record with all that it holds, packed into a link.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cxxray_import::Archive;
use cxxray_layout::{Layouts, Override, Settings};
use cxxray_model::paths::file_name;
use cxxray_model::{Decl, Model, Origin, RecordId, Warning};
use cxxray_protocol::Error;
use cxxray_protocol::share::{Link, MakeLink};

use crate::Dump;
use crate::catalog::Catalog;

/// Firefox takes no longer address.
const MAX_CHARACTERS: usize = 1_000_000;

impl Dump {
    pub(crate) fn make_link(&self, MakeLink { key, wants_source }: &MakeLink) -> Result<Link, Error> {
        let (model, settings, id) = self.excerpt(self.find_record(key)?)?;
        let source = self.linked_source();
        let has_source = source.as_ref().map(|it| wants_source.unwrap_or(it.is_all_typed));
        let (sections, paths) =
            source.filter(|_| has_source == Some(true)).map(|it| (it.sections, it.paths)).unwrap_or_default();
        let payload = BASE64_URL_SAFE_NO_PAD.encode(Archive::write(&model, &settings, &sections));
        if payload.len() > MAX_CHARACTERS {
            return Err(Error::NotShareable {
                cause: "its link would be longer than a million characters".to_owned(),
            });
        }
        let names = |is_wanted: &dyn Fn(Decl) -> bool| {
            model
                .decls()
                .filter(|&it| is_wanted(it))
                .map(|it| model.header(it).qualified_name.clone())
                .collect()
        };
        let is_defined = |decl| matches!(decl, Decl::Record(id) if model[id].definition.is_some());
        let target = [self.layouts.target().name.to_owned()].into_iter().chain(settings.compiler_flags());
        let contents = [
            ("The whole text, and the flags, of", paths),
            ("Types with their members and virtual functions", names(&is_defined)),
            ("Enums with their enumerators", names(&|decl| matches!(decl, Decl::Enum(_)))),
            ("Typedefs", names(&|decl| matches!(decl, Decl::Alias(_)))),
            ("Only the names of", names(&|decl| matches!(decl, Decl::Record(_)) && !is_defined(decl))),
            ("File names and line numbers", model.files().map(|(_, file)| file.path.clone()).collect()),
            ("Target and flags", target.collect::<Vec<_>>()),
        ];
        let contents = contents
            .into_iter()
            .filter(|it| !it.1.is_empty())
            .map(|(title, names)| (title.to_owned(), names));
        Ok(Link {
            payload,
            has_source,
            key: Catalog::new(&model).key(&model, Decl::Record(id)),
            contents: contents.collect(),
        })
    }

    /// A model of a record alone, with no local path, and settings under which it has the layout that it has here.
    pub(crate) fn excerpt(&self, record: RecordId) -> Result<(Model, Settings, RecordId), Error> {
        let (mut model, id) = self.model.excerpt(record);
        without_paths(&mut model.origin);
        let mut settings = self.layouts.settings().clone();
        settings.overrides.iter_mut().for_each(|it| it.subject = file_name(&it.subject).to_owned());
        settings.overrides.retain(|given| is_needed(&model, given));

        let seen = |model: &Model, layouts: &Layouts, id| {
            let places =
                layouts.members(model, id).into_iter().map(|it| (it.part.bit_offset, it.part.bit_size));
            (
                layouts.target().name,
                layouts.certainty(id),
                layouts.record(id).map(|it| (it.size, it.align)),
                places.collect::<Vec<_>>(),
            )
        };
        // The system's folders are among the marks of a target, so without them the target may have to be stated.
        for triple in [model.origin.triple.clone(), Some(self.layouts.inference().closest.name.to_owned())] {
            model.origin.triple = triple;
            if seen(&model, &Layouts::new(&model, settings.clone()), id)
                == seen(&self.model, &self.layouts, record)
            {
                return Ok((model, settings, id));
            }
        }
        Err(Error::NotShareable {
            cause: "its layout rests on more than the types that it holds. Choose the target first"
                .to_owned(),
        })
    }
}

fn without_paths(origin: &mut Origin) {
    (origin.notes, origin.include_folders, origin.library_folders) = Default::default();
    (origin.inputs, origin.units, origin.is_project, origin.has_linkage) = (1, 1, false, false);
    // How a symbol starts tells the target, and the rest would name some function.
    let start = |name: &String| {
        ["__Z", "_Z", "?", "_"].into_iter().find(|it| name.starts_with(it)).map(|it| format!("{it}…"))
    };
    origin.mangled_name = origin.mangled_name.as_ref().and_then(start);
    for warning in &mut origin.warnings {
        match warning {
            Warning::FailedCompile(place) => *place = file_name(place).to_owned(),
            Warning::UnaskedCompiler(why) => "The project's compiler could not be asked".clone_into(why),
            _ => {}
        }
    }
}

fn is_needed(model: &Model, given: &Override) -> bool {
    model.decls().any(|decl| {
        let fields = if let Decl::Record(id) = decl { model.fields(id) } else { &[] };
        given.applies_to(model, decl, None)
            || fields.iter().any(|field| given.applies_to(model, decl, Some(&field.name)))
    })
}
