//! The export panel: the tree of files to tick, and the bundle that the ticks give.

use std::collections::BTreeMap;

use cxxray_export::bundle::{Bundle, Options};
use cxxray_model::{Decl, FileId, Location};
use cxxray_protocol::Error;
use cxxray_protocol::export::{
    BundlePreview, ExportChoices, ExportPreview, Omission, PreviewExport, ScopeRow, Zip, ZipExport,
};
use cxxray_reflect::schema::{Schema, default_files};

use crate::generators::Report;
use crate::stored::{self, Section};
use crate::{Dump, is_open};

/// A file that defines types.
struct ScopeFile<'a> {
    id: FileId,
    path: &'a str,
    types: usize,
    is_default: bool,
    is_chosen: bool,
}

impl Dump {
    pub(crate) fn preview_export(&self, question: &PreviewExport) -> ExportPreview {
        let files = self.scope_files(&question.choices);
        let mut scope = Vec::new();
        add_rows(&files, 0, 0, &question.toggled, &mut scope);
        let exported = self.export(&files, &question.choices);
        let bundle =
            exported.map(|(schema, bundle, report)| self.bundle_preview(&schema, bundle, report, question));
        ExportPreview { scope, bundle }
    }

    pub(crate) fn export_choices(&self) -> ExportChoices {
        let stored::Export { ticks, name, includes } = Section::read(&self.sections);
        ExportChoices { ticks, name, includes }
    }

    pub(crate) fn keep_export_choices(&mut self, ExportChoices { ticks, name, includes }: ExportChoices) {
        stored::Export { ticks, name, includes }.write(&mut self.sections);
    }

    pub(crate) fn zip_export(&self, ZipExport { choices, date }: &ZipExport) -> Result<Zip, Error> {
        let (_, bundle, _) = self.export(&self.scope_files(choices), choices)?;
        let bytes = bundle.zip_dated(*date).map_err(Error::export)?;
        Ok(Zip { file_name: format!("cxxray-{}.zip", bundle.name), bytes })
    }

    /// The user's files with types, by path.
    fn scope_files(&self, choices: &ExportChoices) -> Vec<ScopeFile<'_>> {
        let mut counts = BTreeMap::<(&str, FileId), usize>::new();
        for decl in self.catalog.listed().filter(|&decl| self.model.is_mine(decl)) {
            if let Some(file) = self.file_of(decl) {
                *counts.entry((&self.model[file].path, file)).or_default() += 1;
            }
        }
        let defaults = default_files(&self.model);
        let file = |((path, id), types)| {
            let last_tick = choices.ticks.iter().rfind(|(ticked, _)| lies_in(path, ticked));
            let is_default = defaults.contains(&id);
            ScopeFile { id, path, types, is_default, is_chosen: last_tick.map_or(is_default, |tick| tick.1) }
        };
        counts.into_iter().map(file).collect()
    }

    fn file_of(&self, decl: Decl) -> Option<FileId> {
        Some(self.model.header(decl).location?.file)
    }

    fn export(
        &self,
        files: &[ScopeFile],
        choices: &ExportChoices,
    ) -> Result<(Schema, Bundle, Report), Error> {
        let chosen: Vec<FileId> = if choices.ticks.is_empty() {
            default_files(&self.model)
        } else {
            files.iter().filter(|file| file.is_chosen).map(|file| file.id).collect()
        };
        if chosen.is_empty() && !files.is_empty() {
            return Err(Error::NothingTicked);
        }
        let is_chosen = |&decl: &Decl| self.file_of(decl).is_some_and(|file| chosen.contains(&file));
        let roots: Vec<Decl> = self.model.decls().filter(is_chosen).collect();
        let schema = Schema::of(&self.model, &roots, &self.side_file());
        let includes = choices.includes.lines().map(str::trim).filter(|line| !line.is_empty());
        let options = Options {
            dump_name: self.file_name.clone(),
            name: Some(choices.name.trim().to_owned()).filter(|name| !name.is_empty()),
            includes: includes.map(str::to_owned).collect(),
        };
        let mut bundle = Bundle::new(&self.model, &schema, &options)
            .and_then(|bundle| bundle.with_self_test(&self.model, &self.layouts, &schema))
            .map_err(Error::export)?;
        let report = self.add_generated(&schema, &mut bundle)?;
        self.add_typed_files(&mut bundle)?;
        Ok((schema, bundle, report))
    }

    fn bundle_preview(
        &self,
        schema: &Schema,
        mut bundle: Bundle,
        report: Report,
        question: &PreviewExport,
    ) -> BundlePreview {
        let files: Vec<String> = bundle.files.iter().map(|file| file.path.clone()).collect();
        let shown = files.iter().position(|path| Some(path) == question.file.as_ref()).unwrap_or(0);
        let shown = bundle.files.swap_remove(shown);
        let place = |location: Option<Location>| location.map(|it| self.model.place(it)).unwrap_or_default();
        let needs = bundle.verdict.needs.iter().map(|need| Omission {
            name: need.name.clone(),
            location: place(need.location),
            reason: format!("try `{}`: {}", need.annotation, need.evidence),
        });
        let dependents = bundle.verdict.dependents.iter().map(|(class, cause)| Omission {
            name: class.clone(),
            location: String::new(),
            reason: format!("only what {cause} needs"),
        });
        let omissions = schema.omissions().iter().chain(schema.omitted_bases()).map(|omission| Omission {
            name: format!("{}::{}", omission.record_name, omission.name),
            location: place(omission.location),
            reason: omission.reason.to_string(),
        });
        BundlePreview {
            name: bundle.name,
            includes: bundle.includes,
            types: schema.records().count() + schema.enums().count(),
            members: schema.registered(),
            files,
            file: shown.path,
            text: shown.text,
            omissions: omissions.collect(),
            verdict: bundle.verdict.summary(),
            needs: needs.chain(dependents).collect(),
            notes: bundle.notes,
            generators: report.names,
            warnings: report.warnings,
        }
    }
}

/// Whether `path` is the file `place`, or lies in that folder. A folder's path ends in a slash.
fn lies_in(path: &str, place: &str) -> bool {
    path == place || (place.ends_with('/') && path.starts_with(place))
}

/// Adds the rows of `files`, which are sorted and share their first `start` bytes.
fn add_rows(files: &[ScopeFile], start: usize, depth: u32, toggled: &[String], rows: &mut Vec<ScopeRow>) {
    let step = |path: &str| path[start..].split_inclusive('/').next().map(str::to_owned);
    for group in files.chunk_by(|left, right| step(left.path) == step(right.path)) {
        let first = group[0].path;
        // Folders with nothing else in them share a row.
        let mut folders = first.match_indices('/').map(|(slash, _)| &first[..=slash]);
        let folder =
            folders.rfind(|folder| folder.len() > start && lies_in(group[group.len() - 1].path, folder));
        let path = folder.unwrap_or(first);
        let chosen = group.iter().filter(|file| file.is_chosen).count();
        let open = folder.map(|folder| is_open(folder, group.iter().any(|file| file.is_default), toggled));
        rows.push(ScopeRow {
            path: path.to_owned(),
            label: path[start..].to_owned(),
            depth,
            open,
            types: group.iter().map(|file| file.types).sum(),
            is_chosen: (chosen == 0 || chosen == group.len()).then_some(chosen > 0),
        });
        if open == Some(true) {
            add_rows(group, path.len(), depth + 1, toggled, rows);
        }
    }
}
