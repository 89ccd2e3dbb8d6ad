//! Trick's directives, which stand in the comment that heads a file. The dump has no such comments.

use cxxray_model::{Decl, FileId};
use rustc_hash::FxHashMap;

use super::library::Library;
use crate::resolve::Resolver;

#[derive(Debug, Default, PartialEq)]
struct Directives {
    excludes_file: bool,
    ignores_comments: bool,
    excluded_types: Vec<String>,
}

impl Resolver<'_> {
    pub(super) fn read_directives(&mut self, library: &mut Library) {
        let mut by_file: FxHashMap<FileId, Directives> = FxHashMap::default();
        let model = &mut self.model;
        for decl in model.decls().filter(|&decl| model.is_mine(decl)).collect::<Vec<_>>() {
            let Some(location) = model.header(decl).location else { continue };
            let directives = by_file.entry(location.file).or_insert_with(|| {
                let source = library.source(&model[location.file].path);
                source.map(|source| Directives::of(&source.text())).unwrap_or_default()
            });
            let header = model.header_mut(decl);
            let is_named = |name: &String| *name == header.name || *name == header.qualified_name;
            header.attributes.is_unavailable |=
                directives.excludes_file || directives.excluded_types.iter().any(is_named);
            if let Decl::Record(id) = decl
                && directives.ignores_comments
                && let Some(definition) = &mut model.records[id].definition
            {
                definition.fields.iter_mut().for_each(|field| field.comment = None);
                definition.statics.iter_mut().for_each(|member| member.comment = None);
            }
        }
    }
}

impl Directives {
    fn of(source: &str) -> Self {
        let is_heading = |comment: &&str| {
            comment.to_ascii_uppercase().contains("PURPOSE") || comment.contains("@trick_parse")
        };
        let Some(heading) = comments(source).find(is_heading) else { return Self::default() };
        // Decoration and spacing mean nothing: `ICG IGNORE TYPES` is `ICG_IGNORE_TYPES`.
        let text = heading.replace(|it: char| it.is_whitespace() || matches!(it, '*' | '/'), "");
        let upper = text.to_ascii_uppercase();
        let has = |directives: &[&str]| directives.iter().any(|directive| upper.contains(directive));

        let mut excluded_types = Vec::new();
        for (opening, closing) in
            [("ICG_IGNORE_TYPES:(", "))"), ("ICGIGNORETYPES:(", "))"), ("@TRICK_EXCLUDE_TYPENAME{", "}")]
        {
            for (start, _) in upper.match_indices(opening) {
                let list = text[start + opening.len()..].split(closing).next().unwrap_or_default();
                let names = list.split(['(', ')', ',']).filter(|name| !name.is_empty());
                excluded_types.extend(names.map(str::to_owned));
            }
        }
        Self {
            excludes_file: has(&["ICG:(NO)", "@TRICK_PARSE{DEPENDENCIES_ONLY}"]),
            ignores_comments: has(&["ICG:(NOCOMMENT)", "ICG:(NO_COMMENT)", "@TRICK_PARSE{ATTRIBUTES}"]),
            excluded_types,
        }
    }
}

/// Each block comment, and each run of `//` lines.
fn comments(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = rest.as_bytes().windows(2).position(|pair| pair == b"/*" || pair == b"//")?;
        rest = &rest[start..];
        let length = if rest.starts_with("/*") {
            rest.find("*/").map_or(rest.len(), |end| end + 2)
        } else {
            rest.split_inclusive('\n')
                .take_while(|line| line.trim_start().starts_with("//"))
                .map(str::len)
                .sum()
        };
        let (comment, after) = rest.split_at(length);
        rest = after;
        Some(comment)
    })
}
