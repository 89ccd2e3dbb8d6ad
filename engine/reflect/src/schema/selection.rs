//! Choosing the types to reflect.

use cxxray_model::{Decl, FileId, Model, Order};
use fast_glob::glob_match;

/// Where package managers put libraries, as opposed to where people keep projects.
const INSTALL_FOLDERS: [&str; 7] = [
    "/usr/include/",
    "/usr/lib/",
    "/usr/local/",
    "/opt/homebrew/",
    "/nix/store/",
    "/Program Files",
    "/vcpkg",
];
/// Folders that lie directly in a project's root.
const PROJECT_FOLDERS: [&str; 4] = ["src", "source", "include", "inc"];

/// The types to start from. An empty selection means those of [`default_files`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Qualified names of records, enums and aliases.
    pub types: Vec<String>,
    /// Files, folders or globs. One that is not absolute may match from any folder on.
    pub files: Vec<String>,
}

/// A part of a selection that selects nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectionError {
    /// No type has this name.
    #[error("the dump has no type named `{0}`. Write it in full, with namespaces and template arguments.")]
    UnknownType(String),
    /// No file matches this pattern.
    #[error(
        "the dump names no file that matches `{0}`. Give a file, a folder or a glob such as `model/*.hpp`."
    )]
    UnknownFile(String),
}

impl Selection {
    pub(super) fn resolve(&self, model: &Model) -> Result<Vec<Decl>, SelectionError> {
        let mut files = if *self == Self::default() { default_files(model) } else { Vec::new() };
        for pattern in &self.files {
            files.extend(matching_files(model, pattern)?);
        }
        files.order();
        let is_selected = |&decl: &Decl| {
            model.header(decl).location.is_some_and(|location| files.binary_search(&location.file).is_ok())
        };
        let mut roots: Vec<Decl> = model.decls().filter(is_selected).collect();
        for name in &self.types {
            let found = model.find(name);
            if found.is_empty() {
                return Err(SelectionError::UnknownType(name.clone()));
            }
            roots.extend(found);
        }
        Ok(roots)
    }
}

/// The files with types under the project's root or, if there are none, all of the user's files with types.
pub fn default_files(model: &Model) -> Vec<FileId> {
    let defines_type = |decl: &Decl| match *decl {
        Decl::Record(id) => model[id].definition.is_some(),
        other => matches!(other, Decl::Enum(_)),
    };
    let files_of = |decls: &mut dyn Iterator<Item = Decl>| {
        let mut files: Vec<FileId> =
            decls.filter_map(|decl| Some(model.header(decl).location?.file)).collect();
        files.order();
        files.dedup();
        files
    };
    let mine = || model.decls().filter(|&decl| model.is_mine(decl));
    let roots = project_roots(model);
    let is_in_project = |file: &FileId| {
        let (path, origin) = (&model[*file].path, model.origin());
        if origin.is_project {
            return !INSTALL_FOLDERS
                .iter()
                .any(|folder| path.contains(folder) && !is_below_a_source(model, path))
                && !origin.library_folders.iter().any(|folder| path.starts_with(folder));
        }
        !is_absolute(path) || roots.iter().any(|root| path.starts_with(root))
    };
    let mut files = files_of(&mut mine());
    if files_of(&mut mine().filter(defines_type)).iter().any(is_in_project) {
        files.retain(is_in_project);
    }
    files
}

/// Whether a path lies beside a source file of the project, which may itself be kept where libraries are.
fn is_below_a_source(model: &Model, path: &str) -> bool {
    let mut sources = model.files().filter(|(_, file)| super::is_source_file(&file.path));
    sources.any(|(_, file)| path.starts_with(folder_of(&file.path)))
}

/// The folders of the files that nothing includes. The main file is one of them, if the dump names it.
fn project_roots(model: &Model) -> Vec<&str> {
    let outermost = model.files().filter(|&(id, file)| model.includer(id).is_none() && !file.is_system);
    let paths = outermost.map(|(_, file)| file.path.as_str());
    paths
        .filter(|path| is_absolute(path) && !INSTALL_FOLDERS.iter().any(|folder| path.contains(folder)))
        .map(|path| {
            let folder = folder_of(path);
            let parent = folder_of(folder.trim_end_matches('/'));
            let name = folder[parent.len()..].trim_end_matches('/');
            if parent.len() > 1 && PROJECT_FOLDERS.contains(&name) { parent } else { folder }
        })
        .collect()
}

/// All of a path up to and including its last slash.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

fn matching_files(model: &Model, pattern: &str) -> Result<Vec<FileId>, SelectionError> {
    let wanted = pattern.trim_start_matches("./").trim_end_matches('/');
    // A file's own name is taken as it is, whatever characters it has.
    let is_named =
        |path: &str| path.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let mut files: Vec<FileId> =
        model.files().filter(|(_, file)| is_named(&file.path)).map(|(id, _)| id).collect();
    if files.is_empty() {
        let glob = if is_absolute(wanted) { wanted.to_owned() } else { format!("**/{wanted}") };
        let is_match = |path: &str| {
            glob_match(&glob, path)
                || path.match_indices('/').any(|(slash, _)| glob_match(&glob, &path[..slash]))
        };
        files.extend(model.files().filter(|(_, file)| is_match(&file.path)).map(|(id, _)| id));
    }
    if files.is_empty() { Err(SelectionError::UnknownFile(pattern.to_owned())) } else { Ok(files) }
}
