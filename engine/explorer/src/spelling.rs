//! Names, comments and places as the page shows them.

pub(crate) use cxxray_model::paths::file_name;
use cxxray_model::{Access, Comment, Decl, Location, NamePart, Scope, TypeId};
use cxxray_protocol::types::{self as view, Span, Spelling};

use crate::Dump;

impl Dump {
    /// A type with its names as links, less the namespaces that go without saying in `context`.
    pub(crate) fn spell(&self, ty: TypeId, context: Scope) -> Spelling {
        let span = |NamePart { text, link }| {
            let short = link.map(|decl| self.model.header(decl)).filter(|header| {
                matches!(header.scope, Scope::Namespace(_))
                    && !header.name.is_empty()
                    && self.model.enclosing(context).any(|scope| scope == header.scope)
            });
            Span {
                text: short.map_or(text, |header| header.name.clone()),
                key: link.map(|decl| self.key(decl)),
            }
        };
        self.model.type_name_parts(ty).into_iter().map(span).collect()
    }

    /// A declaration's qualified name, with links to it and to its template arguments.
    pub(crate) fn spell_decl(&self, decl: Decl) -> Spelling {
        self.spell(self.model.header(decl).ty, Scope::Global)
    }

    pub(crate) fn location(&self, location: Location) -> view::Location {
        place(&self.model[location.file].path, location.line)
    }
}

pub(crate) fn place(path: &str, line: u32) -> view::Location {
    view::Location { short: format!("{}:{line}", file_name(path)), path: path.to_owned(), line }
}

/// A comment on one line, or nothing.
pub(crate) fn comment_text(comment: Option<&Comment>) -> String {
    comment.iter().flat_map(|comment| comment.text.split_whitespace()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn access_keyword(access: Access) -> &'static str {
    match access {
        Access::Public => "public",
        Access::Protected => "protected",
        Access::Private => "private",
    }
}

/// The keyword of an access that is worth a mention.
pub(crate) fn restriction(access: Access) -> Option<&'static str> {
    (access != Access::Public).then(|| access_keyword(access))
}

/// Joins the notes that there are.
pub(crate) fn notes<'a>(notes: impl IntoIterator<Item = Option<&'a str>>) -> String {
    notes.into_iter().flatten().filter(|note| !note.is_empty()).collect::<Vec<_>>().join(" · ")
}
