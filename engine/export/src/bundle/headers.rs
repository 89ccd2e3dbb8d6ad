//! Which of the user's headers an export includes, how it spells them, and what it is named.
//!
//! A dump gives each file's direct includer, but only for files that declare something. So the outermost
//! files that it names are the main file, if that declares anything, and all that only include others.

use std::collections::BTreeSet;

use cxxray_model::paths::is_installed;
use cxxray_model::{Decl, FileId, Model, Order};
use cxxray_reflect::schema::{Adapter, Schema, is_source_file};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{ExportError, Options};

/// Folders that compilers search unasked.
const SEARCHED_FOLDERS: [&str; 2] = ["/usr/include", "/usr/local/include"];

#[derive(Serialize)]
pub(super) struct Headers {
    pub(super) name: String,
    pub(super) includes: Vec<Include>,
    include_roots: BTreeSet<Root>,
    /// Folders such as `/usr/include/eigen3`, from which a library may include its own headers.
    library_folders: BTreeSet<String>,
}

#[derive(Serialize)]
pub(super) struct Include {
    pub(super) spelling: String,
    /// What it includes, if it may be only a list that was made for the dump and is not at hand.
    stand_ins: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Root {
    path: String,
    is_relative: bool,
}

impl Headers {
    pub(super) fn infer(model: &Model, schema: &Schema, options: &Options) -> Result<Self, ExportError> {
        let dump_stem = stem(&options.dump_name);
        let files = Files::new(model, schema, dump_stem);
        let name = match &options.name {
            Some(name) if name.is_empty() || !name.chars().all(is_name_character) => {
                return Err(ExportError::BadName(name.clone()));
            }
            Some(name) => name.clone(),
            None => plain_name(files.main.map_or(dump_stem, |main| stem(&model[main].path))),
        };
        let given =
            options.includes.iter().map(|path| Ok(Include { spelling: given(path)?, stand_ins: Vec::new() }));
        let includes = if options.includes.is_empty() {
            files.includes()?
        } else {
            given.collect::<Result<_, ExportError>>()?
        };
        let mine = model.files().filter(|(_, file)| !file.is_system);
        let library_folders =
            mine.filter_map(|(_, file)| Some(library_folder(&file.path)?.to_owned())).collect();
        Ok(Self { name, includes, include_roots: files.roots(), library_folders })
    }
}

struct Files<'a> {
    model: &'a Model,
    /// The outermost files that lead to the exported types, in dump order.
    outermost: Vec<FileId>,
    /// The files that declare the exported types.
    exporting: BTreeSet<FileId>,
    main: Option<FileId>,
    declaring: FxHashSet<FileId>,
    /// Where in the dump the first declaration of each file stands, counting the user's files that it includes.
    starts: FxHashMap<FileId, u64>,
}

impl<'a> Files<'a> {
    fn new(model: &'a Model, schema: &Schema, dump_stem: &str) -> Self {
        let file_of = |decl| Some(model.header(decl).location?.file);
        let records = schema.records().map(|(_, record)| Decl::Record(record.id));
        let enums = schema.enums().map(|(_, enumeration)| Decl::Enum(enumeration.id));
        let exported = records.chain(enums).chain(schema.aliases().iter().map(|alias| Decl::Alias(alias.id)));
        let includers = |file: FileId| {
            std::iter::successors(Some(file), |&file| model.includer(file)).take(MAX_INCLUDE_DEPTH)
        };
        let adapters = schema.adaptations().flat_map(|adaptation| match &adaptation.adapter {
            Adapter::User(id) => vec![model[*id].header.location],
            Adapter::Functions(functions) => functions.iter().map(|function| function.location).collect(),
            _ => Vec::new(),
        });
        let others = adapters.chain(schema.variables().iter().map(|it| it.address.location)).flatten();
        let files = exported.filter_map(file_of).chain(others.map(|location| location.file));
        let exporting: BTreeSet<FileId> = files.collect();
        let outermost: BTreeSet<FileId> =
            exporting.iter().filter_map(|&file| includers(file).last()).collect();

        let globals = model.globals().iter().filter_map(|global| Some(global.location?.file));
        let declaring: FxHashSet<FileId> = model.decls().filter_map(file_of).chain(globals).collect();
        // The page's command gives the main file with `-include`, since standard input has the probe.
        let is_outermost = |id: FileId| match model[id].included_from {
            Some(includer) => model[includer].path == "<built-in>" && stem(&model[id].path) == dump_stem,
            None => !model[id].path.starts_with('<'),
        };
        let candidates = || model.files().filter(|&(id, _)| is_outermost(id));
        let main =
            candidates().find(|(id, file)| declaring.contains(id) || is_source_file(&file.path)).or_else(
                || candidates().find(|(_, file)| stem(&file.path) == dump_stem && !is_installed(&file.path)),
            );
        // A template's specializations are dumped early, so the order in which files are named will not do.
        let mut starts = FxHashMap::default();
        for decl in model.decls().filter(|&decl| model.is_mine(decl)) {
            let start = model.header(decl).span.start;
            for file in file_of(decl).into_iter().flat_map(includers) {
                starts.entry(file).and_modify(|first| *first = start.min(*first)).or_insert(start);
            }
        }
        let mut outermost: Vec<FileId> = outermost.into_iter().collect();
        outermost.order_by_key(|file| starts.get(file).copied());
        Self { model, outermost, exporting, main: main.map(|(id, _)| id), declaring, starts }
    }

    fn includes(&self) -> Result<Vec<Include>, ExportError> {
        let is_header = |&file: &FileId| !is_source_file(&self.model[file].path);
        let plain = |file| Ok(Include { spelling: self.spell(file)?, stand_ins: Vec::new() });
        match self.main {
            _ if self.model.origin().is_project => {
                self.included_by_sources().into_iter().map(plain).collect()
            }
            // Merged inputs have a main file each.
            Some(main)
                if !is_header(&main)
                    || self.outermost.iter().any(|it| *it != main && self.declaring.contains(it)) =>
            {
                let mut files = if is_header(&main) { vec![main] } else { self.stand_ins(main) };
                for &other in
                    self.outermost.iter().filter(|&&file| file != main && !self.model[file].is_system)
                {
                    files.extend(if is_header(&other) { vec![other] } else { self.stand_ins(other) });
                }
                let mut seen = FxHashSet::default();
                files.into_iter().filter(|&file| seen.insert(file)).map(plain).collect()
            }
            Some(main) if self.declaring.contains(&main) => Ok(vec![plain(main)?]),
            Some(main) => Ok(vec![self.listing(main)?]),
            None => {
                // A file of the user's own may be the main one, which has to come before what it includes.
                let mut files = self.outermost.clone();
                files.retain(|&file| !self.model[file].is_system);
                files.order_by_key(|&file| is_installed(&self.model[file].path));
                let include = |file: FileId| {
                    if is_installed(&self.model[file].path) { plain(file) } else { self.listing(file) }
                };
                files.into_iter().map(include).collect()
            }
        }
    }

    /// The headers through which a project's source files reach the exported types.
    fn included_by_sources(&self) -> Vec<FileId> {
        let is_header = |file: &FileId| !is_source_file(&self.model[*file].path);
        let entry = |&file: &FileId| {
            let includers = std::iter::successors(Some(file), |&file| self.model.includer(file));
            includers.take(MAX_INCLUDE_DEPTH).take_while(is_header).last()
        };
        let entries: BTreeSet<FileId> = self.exporting.iter().filter_map(entry).collect();
        entries.into_iter().filter(|&file| !self.model[file].is_system).collect()
    }

    fn listing(&self, file: FileId) -> Result<Include, ExportError> {
        let stand_ins = self.stand_ins(file).into_iter().map(|file| self.spell(file));
        Ok(Include { spelling: self.spell(file)?, stand_ins: stand_ins.collect::<Result<_, _>>()? })
    }

    /// The headers that a file includes, as far as the dump tells.
    fn stand_ins(&self, includer: FileId) -> Vec<FileId> {
        let files = self.model.files().filter(|&(id, file)| {
            let may_be_included =
                Some(includer) == self.main && self.outermost.contains(&id) && !file.is_system;
            id != includer
                && !is_source_file(&file.path)
                && (file.included_from == Some(includer) || may_be_included)
        });
        let mut files: Vec<FileId> = files.map(|(id, _)| id).collect();
        files.order_by_key(|file| self.starts.get(file).copied());
        files
    }

    /// The folder that a path is most likely included from.
    fn root_of(&self, path: &'a str) -> &'a str {
        let origin = self.model.origin();
        let searched = origin.include_folders.iter().chain(&origin.library_folders);
        // The widest folder gives the longest name, which is the least likely to find another file first.
        if let Some(folder) = searched.filter(|it| path.starts_with(*it)).min_by_key(|it| it.len()) {
            return &path[..folder.len().saturating_sub(1)];
        }
        if origin.is_project && is_absolute(path) && !is_installed(path) && !self.is_system(path) {
            return "";
        }
        let main_folder = self.main.map(|main| folder(&self.model[main].path));
        let include_folder = path
            .rmatch_indices("include/")
            .map(|(start, _)| start)
            .find(|&start| start == 0 || path[..start].ends_with('/'));
        match include_folder.map(|start| &path[..start + "include".len()]) {
            Some(root) => {
                // Each of these is searched in its own right: include/c++/12, include/x86_64-linux-gnu.
                let mut below = path[root.len() + 1..].split('/');
                let extra = match below.next() {
                    Some("c++") => "/c++/".len() + below.next().map_or(0, str::len),
                    Some(triple) if triple.contains("-linux-") => 1 + triple.len(),
                    _ => 0,
                };
                &path[..(root.len() + extra).min(folder(path).len())]
            }
            None => match main_folder {
                Some("") if !is_absolute(path) => "",
                Some(main)
                    if !main.is_empty()
                        && path.strip_prefix(main).is_some_and(|rest| rest.starts_with('/')) =>
                {
                    &path[..main.len()]
                }
                _ => folder(path),
            },
        }
    }

    fn is_system(&self, path: &str) -> bool {
        self.model.files().any(|(_, file)| file.is_system && file.path == path)
    }

    fn spell(&self, file: FileId) -> Result<String, ExportError> {
        let source = &self.model[file];
        let relative = match self.root_of(&source.path) {
            // No `-I` of the project leads to it.
            "" if self.model.origin().is_project => &source.path,
            root => source.path[root.len()..].trim_start_matches('/'),
        };
        given(&if source.is_system || is_installed(&source.path) {
            format!("<{relative}>")
        } else {
            relative.to_owned()
        })
    }

    fn roots(&self) -> BTreeSet<Root> {
        let paths = self.model.files().filter(|(_, file)| !file.is_system && !file.path.starts_with('<'));
        paths
            .map(|(_, file)| self.root_of(&file.path))
            .filter(|root| !root.is_empty() || !self.model.origin().is_project)
            .filter(|root| !SEARCHED_FOLDERS.contains(root) && !root.contains("-linux-"))
            .map(|root| Root { path: root.to_owned(), is_relative: !is_absolute(root) })
            .collect()
    }
}

/// Clang's own limit.
const MAX_INCLUDE_DEPTH: usize = 200;

fn library_folder(path: &str) -> Option<&str> {
    let below = SEARCHED_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder)?.strip_prefix('/'))?;
    let (_, rest) = below.split_once('/')?;
    Some(&path[..path.len() - rest.len() - 1])
}

/// A header as `#include` takes it.
fn given(path: &str) -> Result<String, ExportError> {
    let angled = path.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    let bare = angled.or_else(|| path.strip_prefix('"')?.strip_suffix('"')).unwrap_or(path);
    let is_fatal = |character: char| character.is_control() || matches!(character, '"' | '>');
    if bare.is_empty() || bare.contains(is_fatal) || bare.contains("??") || bare.ends_with('\\') {
        return Err(ExportError::BadInclude(path.to_owned()));
    }
    Ok(if angled.is_some() { path.to_owned() } else { format!("\"{bare}\"") })
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's name up to its extensions: `model` for `src/model.hpp` and for `model.hpp.json.gz`.
fn stem(path: &str) -> &str {
    let mut name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    for extension in [".gz", ".json"] {
        name = name.strip_suffix(extension).unwrap_or(name);
    }
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

fn plain_name(stem: &str) -> String {
    match stem {
        "" | "-" => "types".to_owned(),
        _ => stem.replace(|character| !is_name_character(character), "_"),
    }
}
