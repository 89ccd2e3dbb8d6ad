//! The editor of generators, and their part in an export.

use std::rc::Rc;
use std::sync::Arc;

use cxxray_export::bundle::{Bundle, File, Options};
use cxxray_export::generators::{
    BUILT_INS, BuiltIn, Choice, Diagnostic, EXAMPLE, Entry, Generated, Generator, Place, Saved, Standing,
    Types, is_bundle_path,
};
use cxxray_layout::Layouts;
use cxxray_model::Order;
use cxxray_protocol::Error;
use cxxray_protocol::generators::{
    Change, ChangeGenerator, ClassChoice, ClassRow, GeneratorRow, ListClasses, Problem, Run, RunGenerator,
};
use cxxray_reflect::schema::{Schema, Selection, SideFile};

use crate::headers::HeaderTree;
use crate::{Dump, MAX_ROWS};

/// The default export, which is kept so that a keystroke costs only the template's own run.
pub(crate) struct Bench {
    layouts: Arc<Layouts>,
    side_file: SideFile,
    types: Types,
    bundle: Bundle,
}

/// The generators that ran for an export, and what they warn of.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) names: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Dump {
    pub(crate) fn list_generators(&self) -> Result<Vec<GeneratorRow>, Error> {
        let saved = self.saved_generators()?;
        let row = |name: &str, built_in: Option<&BuiltIn>| {
            let is_always_on = built_in.is_some_and(BuiltIn::is_always_on);
            GeneratorRow {
                name: name.to_owned(),
                summary: built_in.map(|built_in| built_in.summary.to_owned()),
                is_exported: is_always_on || saved.entry(name).is_some_and(|entry| entry.is_exported),
                is_always_on,
            }
        };
        let built_in = BUILT_INS.iter().map(|built_in| row(built_in.name, Some(built_in)));
        Ok(built_in.chain(saved.own().map(|generator| row(&generator.name, None))).collect())
    }

    pub(crate) fn generator(&self, name: &str) -> Result<Generator, Error> {
        self.saved_generators()?.find(name).ok_or_else(|| Error::NoSuchGenerator { name: name.to_owned() })
    }

    pub(crate) fn change_generator(&mut self, question: ChangeGenerator) -> Result<String, Error> {
        let ChangeGenerator { name, change } = question;
        let mut saved = self.saved_generators()?;
        let name = match change {
            Change::Create(_) | Change::Copy(_) => free_name(&saved, &name)?,
            _ => self.generator(&name)?.name,
        };
        let index = saved.generators.iter().position(|entry| entry.name == name).unwrap_or_else(|| {
            saved.generators.push(Entry { name: name.clone(), ..Entry::default() });
            saved.generators.len() - 1
        });
        let mut entry = saved.generators.remove(index);
        match change {
            Change::Create(source) => entry.source = Some(source.unwrap_or_else(|| EXAMPLE.to_owned())),
            Change::Copy(original) => {
                let original = self.generator(&original)?;
                // A tag names the original, so the copy picks the tagged classes.
                let choice = Choice::of(&original, &self.model);
                let tagged =
                    self.model.records().filter(|it| choice.standing(it.0) == Some(Standing::Tagged));
                entry.picked =
                    tagged.map(|it| it.1.header.qualified_name.clone()).chain(original.picked).collect();
                entry.source = Some(original.source);
            }
            Change::Export(is_exported) => entry.is_exported = is_exported,
            Change::Pick(class, is_picked) => {
                entry.picked.retain(|picked| *picked != class);
                entry.picked.extend(is_picked.then_some(class));
            }
            _ if entry.source.is_none() => return Err(Error::BuiltInGenerator { name }),
            Change::Edit(source) => entry.source = Some(source),
            Change::Rename(wanted) => entry.name = free_name(&saved, &wanted)?,
            Change::Delete => entry = Entry::default(),
        }
        let name = entry.name.clone();
        saved.generators.insert(index, entry);
        saved.write(&mut self.sections);
        Ok(name)
    }

    pub(crate) fn run_generator(&mut self, question: &RunGenerator) -> Result<Run, Error> {
        let (generator, bench) = (self.generator(&question.name)?, self.bench()?);
        let Generated { mut files, mut diagnostics, .. } =
            self.generate(&[generator], &bench.types, &bench.bundle);
        if BuiltIn::find(&question.name).is_some_and(BuiltIn::is_always_on) {
            files.extend(bench.bundle.files.first().cloned());
        }
        diagnostics.order_by_key(|diagnostic| !diagnostic.is_error);
        let paths = files.iter().map(|file| file.path.clone()).collect();
        let shown = files.iter().position(|file| Some(&file.path) == question.file.as_ref()).unwrap_or(0);
        let (file, text) =
            files.into_iter().nth(shown).map(|File { path, text }| (path, text)).unwrap_or_default();
        let problems_left_off = diagnostics.len().saturating_sub(MAX_ROWS);
        let problems = diagnostics.into_iter().take(MAX_ROWS).map(problem).collect();
        Ok(Run { files: paths, file, text, problems, problems_left_off })
    }

    pub(crate) fn list_classes(&mut self, question: &ListClasses) -> Result<ClassChoice, Error> {
        let (generator, bench) = (self.generator(&question.name)?, self.bench()?);
        let choice = Choice::of(&generator, &self.model);
        let name = |id| &self.model.records[id].header.qualified_name;
        let standings: Vec<_> = bench.types.records().map(|id| (name(id), choice.standing(id))).collect();
        let row = |&(class, standing): &(&String, Option<Standing>)| ClassRow {
            name: class.clone(),
            is_picked: generator.picked.contains(class),
            reason: match standing {
                Some(Standing::Tagged) => Some("tagged".to_owned()),
                Some(Standing::Inherited(base)) => Some(format!("derives from {}", name(base))),
                _ => None,
            },
        };
        let mut rows: Vec<ClassRow> = standings.iter().map(row).collect();
        let gone = generator.picked.iter().filter(|picked| standings.iter().all(|it| it.0 != *picked));
        let reason = Some("not in the export".to_owned());
        rows.extend(gone.map(|name| ClassRow {
            name: name.clone(),
            is_picked: true,
            reason: reason.clone(),
        }));
        let filter = question.filter.trim().to_lowercase();
        rows.retain(|row| row.name.to_lowercase().contains(&filter));
        // In a short list, a row stays where it is when it is ticked.
        let left_off = rows.len().saturating_sub(MAX_ROWS);
        rows.order_by(|a, b| {
            (left_off > 0 && !a.is_picked, &a.name).cmp(&(left_off > 0 && !b.is_picked, &b.name))
        });
        rows.truncate(MAX_ROWS);
        let is_for_all = standings.iter().any(|it| it.1 == Some(Standing::Default));
        Ok(ClassChoice {
            rows,
            left_off,
            chosen: (!is_for_all).then(|| standings.iter().filter(|it| it.1.is_some()).count()),
            total: standings.len(),
            tag: format!("[Generate({})]", generator.tag()),
        })
    }

    /// Adds the output of the ticked generators to an export.
    pub(crate) fn add_generated(&self, schema: &Schema, bundle: &mut Bundle) -> Result<Report, Error> {
        let generators = self.saved_generators()?.exported();
        if generators.is_empty() {
            return Ok(Report::default());
        }
        let generated = self.generate(&generators, &Types::new(&self.model, &self.layouts, schema), bundle);
        if let Some(error) = generated.diagnostics.iter().find(|diagnostic| diagnostic.is_error) {
            return Err(Error::GeneratorFailed { name: error.generator.clone(), cause: error.to_string() });
        }
        generated.add_to(bundle);
        let mut warnings: Vec<String> =
            generated.diagnostics.iter().take(MAX_ROWS).map(ToString::to_string).collect();
        let left_off = generated.diagnostics.len() - warnings.len();
        warnings.extend((left_off > 0).then(|| format!("{left_off} more are not shown.")));
        Ok(Report { names: generators.into_iter().map(|generator| generator.name).collect(), warnings })
    }

    fn saved_generators(&self) -> Result<Saved, Error> {
        Saved::read(&self.sections).map_err(Error::export)
    }

    fn generate(&self, generators: &[Generator], types: &Types, bundle: &Bundle) -> Generated {
        let tree = HeaderTree::new(&self.model, &*self.originals);
        Generated::new(generators, types, bundle, &mut |path| tree.read(path))
    }

    fn bench(&mut self) -> Result<Rc<Bench>, Error> {
        let side_file = self.side_file();
        let is_current =
            |it: &Rc<Bench>| Arc::ptr_eq(&it.layouts, &self.layouts) && it.side_file == side_file;
        if let Some(bench) = self.bench.clone().filter(is_current) {
            return Ok(bench);
        }
        let schema = Schema::new(&self.model, &Selection::default(), &side_file).map_err(Error::export)?;
        let options = Options { dump_name: self.file_name.clone(), ..Options::default() };
        let bundle = Bundle::new(&self.model, &schema, &options).map_err(Error::export)?;
        let types = Types::new(&self.model, &self.layouts, &schema);
        Ok(self
            .bench
            .insert(Bench { layouts: self.layouts.clone(), side_file, types, bundle }.into())
            .clone())
    }
}

pub(crate) fn attributes() -> Vec<(String, String)> {
    Types::attribute_names().map(|(kind, names)| (kind.to_owned(), names.join(" "))).into()
}

/// `wanted`, numbered if a generator has it.
fn free_name(saved: &Saved, wanted: &str) -> Result<String, Error> {
    let wanted = wanted.trim();
    let is_plain = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_' | '.');
    if wanted.is_empty()
        || wanted.starts_with('.')
        || !wanted.chars().all(is_plain)
        || !is_bundle_path(wanted)
    {
        return Err(Error::BadGeneratorName { name: wanted.to_owned() });
    }
    Ok(saved.free_name(wanted))
}

fn problem(Diagnostic { is_error, place, message, .. }: Diagnostic) -> Problem {
    let (template_line, location) = match place {
        Place::Generator => (None, None),
        Place::Template(line) => (Some(line), None),
        Place::Source(place) => (None, Some(place)),
    };
    Problem { is_error, template_line, location, message }
}
