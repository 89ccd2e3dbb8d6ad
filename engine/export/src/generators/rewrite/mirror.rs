//! Which headers are copied, where the copies lie in the bundle, and how they include each other.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cxxray_import::ReadHeader;
use cxxray_model::paths::{ends_with, normalize};
use cxxray_model::{Model, Order};
use cxxray_reflect::schema::{default_files, is_source_file};

use super::copy::{self, Edit};
use crate::bundle::File;
use crate::generators::is_bundle_path;
use cxxray_model::code::Code;

pub(super) struct Mirror<'a> {
    model: &'a Model,
    read: ReadHeader<'a>,
    /// By their paths in the dump. One that cannot be read is `None`.
    headers: BTreeMap<String, Option<Header>>,
}

pub(super) struct Header {
    pub(super) code: Code,
    pub(super) edits: Vec<Edit>,
}

/// The name in an `#include` line.
struct Include {
    /// With its quotes or angle brackets.
    range: Range<usize>,
    name: String,
    is_quoted: bool,
}

impl<'a> Mirror<'a> {
    pub(super) fn new(model: &'a Model, read: ReadHeader<'a>) -> Self {
        Self { model, read, headers: BTreeMap::new() }
    }

    pub(super) fn open(&mut self, path: &str) -> Option<&mut Header> {
        let read = || Some(Header { code: Code::new((self.read)(path)?), edits: Vec::new() });
        self.headers.entry(path.to_owned()).or_insert_with(read).as_mut()
    }

    /// Reads the user's other headers, and what any header finds beside itself. Returns those that are missing.
    pub(super) fn open_the_rest(&mut self) -> Vec<&'a str> {
        let model = self.model;
        let is_open = |path: &String| self.headers.contains_key(path);
        let mut own = default_files(model);
        // A library is copied only when it is added to.
        let has_library = model.files().any(|(id, file)| is_open(&file.path) && !own.contains(&id));
        let is_wanted = |path: &str| has_library || !path.starts_with("/usr/");
        own.extend(model.files().filter(|(_, file)| !file.is_system && is_wanted(&file.path)).map(|it| it.0));
        let paths: BTreeSet<&str> = own.into_iter().map(|id| model[id].path.as_str()).collect();
        let headers = paths.into_iter().filter(|path| !is_source_file(path) && !path.starts_with('<'));
        let missing = headers.filter(|path| self.open(path).is_none()).collect();

        let mut pending: Vec<String> = self.headers.keys().cloned().collect();
        while let Some(path) = pending.pop() {
            let includes = self.open(&path).map(|header| includes(&header.code)).unwrap_or_default();
            for neighbour in includes.iter().filter(|it| it.is_quoted).map(|it| beside(&path, &it.name)) {
                if !self.headers.contains_key(&neighbour) && self.open(&neighbour).is_some() {
                    pending.push(neighbour);
                }
            }
        }
        missing
    }

    /// The copies, and each of the bundle's `#include` lines that has to change with what it becomes.
    pub(super) fn finish(self, bundle_includes: &[String]) -> (Vec<File>, Vec<(String, String)>) {
        let headers: Vec<(String, Header)> =
            self.headers.into_iter().filter_map(|(path, header)| Some((path, header?))).collect();
        let paths: Vec<String> = headers.iter().map(|(path, _)| path.clone()).collect();
        let search = |name: &str| {
            let name = normalize(name);
            let is_system =
                self.model.files().any(|(_, file)| file.is_system && ends_with(&file.path, &name));
            let found = (0..paths.len()).filter(|&it| paths[it] == name || ends_with(&paths[it], &name));
            found.min_by_key(|&it| paths[it].len()).filter(|_| !is_system)
        };
        let included = bundle_includes.iter().map(|spelling| &spelling[1..spelling.len() - 1]);
        let included: Vec<(&str, Option<usize>)> = included.map(|name| (name, search(name))).collect();
        let places = places(&paths, &included);

        let mut copies = Vec::new();
        for ((path, Header { code, mut edits }), place) in headers.into_iter().zip(&places) {
            for Include { range, name, is_quoted } in includes(&code) {
                let neighbour = paths.binary_search(&beside(&path, &name)).ok().filter(|_| is_quoted);
                if let Some(target) = neighbour.or_else(|| search(&name)) {
                    edits.push(Edit { range, text: format!("\"{}\"", relative(place, &places[target])) });
                }
            }
            copies.push((
                edits.iter().all(|it| !it.range.is_empty()),
                copy::write(&code, edits, &path, place),
                place,
            ));
        }
        // Those with additions are the ones that the user wants to see.
        copies.order_by_key(|copy| copy.0);
        let redirects = bundle_includes.iter().zip(&included).filter_map(|(spelling, &(name, target))| {
            let place = Some(&places[target?]).filter(|place| *place != name)?;
            Some((format!("#include {spelling}\n"), format!("#include \"{place}\"\n")))
        });
        (
            copies.into_iter().map(|(_, text, path)| File { path: path.clone(), text }).collect(),
            redirects.collect(),
        )
    }
}

/// Where each header's copy lies: at the path by which it is most likely included.
fn places(paths: &[String], included: &[(&str, Option<usize>)]) -> Vec<String> {
    let below_include = |path: &str| format!("/{path}").rsplit_once("/include/").map(|it| it.1.to_owned());
    let mut others = paths.iter().filter(|path| below_include(path).is_none());
    let first = steps(others.next().map_or("", |path| folder(path)));
    let shared = others.map(|path| shared_steps(&first, &steps(folder(path)))).min().unwrap_or(first.len());
    let mut taken = BTreeSet::new();
    let place = |(index, path): (usize, &String)| {
        let as_included = included.iter().find(|it| it.1 == Some(index)).map(|it| it.0.to_owned());
        let below_root = below_include(path).unwrap_or_else(|| steps(path)[shared..].join("/"));
        let mut candidates = as_included.into_iter().chain([below_root]);
        let free = candidates.find(|place| is_bundle_path(place) && taken.insert(place.to_lowercase()));
        free.unwrap_or_else(|| format!("copies/{index}/{}", &path[folder(path).len()..]))
    };
    paths.iter().enumerate().map(place).collect()
}

fn includes(code: &Code) -> Vec<Include> {
    let lines = code.directives.iter().filter(|directive| directive.name == "include");
    let include = |directive: &cxxray_model::code::Directive| {
        let spelling = &directive.argument;
        let quoted = spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let name = quoted.or_else(|| spelling.strip_prefix('<')?.strip_suffix('>'))?.to_owned();
        let line = &code.bytes[directive.range.clone()];
        let start = directive.range.start + memchr::memmem::find(line, spelling.as_bytes())?;
        Some(Include { range: start..start + spelling.len(), name, is_quoted: quoted.is_some() })
    };
    lines.filter_map(include).collect()
}

/// All of a path up to and including its last slash.
fn folder(path: &str) -> &str {
    path.trim_end_matches(|character| character != '/')
}

fn steps(path: &str) -> Vec<&str> {
    path.split_terminator('/').collect()
}

fn shared_steps(left: &[&str], right: &[&str]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

fn beside(path: &str, name: &str) -> String {
    normalize(&format!("{}{name}", folder(path)))
}

/// The way from the file `from` to the file `to`.
fn relative(from: &str, to: &str) -> String {
    let from = steps(folder(from));
    let shared = shared_steps(&from, &steps(folder(to)));
    "../".repeat(from.len() - shared) + &steps(to)[shared..].join("/")
}
