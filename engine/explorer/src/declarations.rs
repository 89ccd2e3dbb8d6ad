//! What a record declares besides its data.

use cxxray_model::code::Code;
use cxxray_model::{
    Access, Comment, Decl, Location, MemberTemplate, Method, MethodKind, RecordId, Scope, StaticMember,
};
use cxxray_protocol::Error;
use cxxray_protocol::types::{Entry, Section, Span};

use crate::spelling::{comment_text, notes, restriction};
use crate::{Dump, section};

impl Dump {
    pub(crate) fn declarations(&self, key: &str) -> Result<Vec<Section>, Error> {
        let record = self.find_record(key)?;
        let Some(definition) = &self.model[record].definition else { return Ok(Vec::new()) };
        let nested =
            self.model.decls().filter(|&decl| self.model.header(decl).scope == Scope::Record(record));
        let first = definition
            .methods
            .first()
            .map(|it| it.location)
            .or(definition.templates.first().map(|it| it.location));
        let code = first.flatten().and_then(|at| self.unchanged_code(&self.model[at.file].path));
        let sections = [
            section("Functions", &definition.methods, |method| self.method_entry(method, code.as_ref())),
            section("Member templates", &definition.templates, |it| self.template_entry(it, code.as_ref())),
            section("Static members", &definition.statics, |member| self.static_entry(record, member)),
            section("Nested types", nested, |decl| self.nested_entry(record, decl)),
        ];
        Ok(sections.into_iter().flatten().collect())
    }

    fn static_entry(&self, owner: RecordId, member: &StaticMember) -> Entry {
        let mut code = vec![Span::plain(format!("{}: ", member.name))];
        code.extend(self.spell(member.ty, Scope::Record(owner)));
        Entry {
            code,
            note: note(member.access, member.comment.as_ref()),
            place: member.location.map(|at| self.location(at)),
        }
    }

    fn nested_entry(&self, owner: RecordId, decl: Decl) -> Entry {
        let header = self.model.header(decl);
        let owner_prefix = format!("{}::", self.model[owner].header.qualified_name);
        let name = header.qualified_name.strip_prefix(&owner_prefix).unwrap_or(&header.qualified_name);
        let mut code = vec![
            Span::plain(format!("{} ", self.keyword(decl))),
            Span { text: name.to_owned(), key: Some(self.key(decl)) },
        ];
        if let Decl::Alias(id) = decl {
            code.push(Span::plain(" = "));
            code.extend(self.spell(self.model[id].target, Scope::Record(owner)));
        }
        let place = header.location.map(|at| self.location(at));
        Entry { code, note: note(header.access, header.comment.as_ref()), place }
    }

    fn method_entry(&self, method: &Method, code: Option<&Code>) -> Entry {
        // The dump does not say what is `explicit`.
        let written = code.zip(method.location).and_then(|(code, at)| declaration_at(code, at));
        let is_explicit = written.is_some_and(|it| it.split([' ', '(']).any(|word| word == "explicit"));
        let prefix = match method.kind {
            MethodKind::Static => "static ",
            _ if method.is_marked_virtual => "virtual ",
            _ if is_explicit => "explicit ",
            _ => "",
        };
        let suffix = match method {
            Method { is_pure: true, .. } => " = 0",
            Method { is_deleted: true, .. } => " = delete",
            Method { is_defaulted: true, .. } => " = default",
            _ => "",
        };
        Entry {
            code: vec![Span::plain(format!("{prefix}{}{suffix}", signature(method)))],
            note: note(method.access, method.comment.as_ref()),
            place: method.body_location.or(method.location).map(|at| self.location(at)),
        }
    }

    fn template_entry(&self, template: &MemberTemplate, code: Option<&Code>) -> Entry {
        let MemberTemplate { name, is_class, access, location } = template;
        let written = code.zip(*location).and_then(|(code, at)| declaration_at(code, at));
        let text = written.filter(|it| it.starts_with("template")).unwrap_or_else(|| {
            if *is_class {
                format!("template <…> class {name}")
            } else {
                format!("template <…> {name}(…)")
            }
        });
        Entry {
            code: vec![Span::plain(text)],
            note: note(*access, None),
            place: location.map(|at| self.location(at)),
        }
    }
}

/// The declaration whose name is at a place, on one line and without its body or initializers.
fn declaration_at(code: &Code, name: Location) -> Option<String> {
    let (bare, name) = (&code.bare, code.offsets_of(name).next()?);
    let is_colon =
        |at: usize| bare[at] == b':' && bare[at.saturating_sub(1)] != b':' && bare.get(at + 1) != Some(&b':');
    let is_boundary = |&at: &usize| matches!(bare[at], b';' | b'{' | b'}') || is_colon(at);
    let (start, end) = ((0..name).rfind(is_boundary)? + 1, (name..bare.len()).find(is_boundary)?);
    Some(String::from_utf8_lossy(&bare[start..end]).split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A member function's result, name and parameters, much as its header has them.
pub(crate) fn signature(method: &Method) -> String {
    let (result, parameters) = method.signature.split_at(parameters_start(&method.signature));
    let has_result =
        matches!(method.kind, MethodKind::Instance | MethodKind::Static) && !is_conversion(&method.name);
    format!("{}{}{parameters}", if has_result { result } else { "" }, method.name)
}

fn is_conversion(name: &str) -> bool {
    let word = name.strip_prefix("operator ").map(|rest| rest.trim_end_matches("[]"));
    word.is_some_and(|word| !matches!(word, "new" | "delete" | "co_await"))
}

/// A member function's type from its `(` on.
pub(crate) fn parameters(method: &Method) -> &str {
    &method.signature[parameters_start(&method.signature)..]
}

/// Where the name goes in a function's type: at the first `(` that is no part of the result's type.
fn parameters_start(signature: &str) -> usize {
    let is_in_result = |text: &[u8]| {
        ["*", "&", "anonymous ", "unnamed "].iter().any(|start| text.starts_with(start.as_bytes()))
    };
    let mut angle_depth = 0;
    for (index, byte) in signature.bytes().enumerate() {
        let (before, after) = (signature.as_bytes()[..index].last(), &signature.as_bytes()[index + 1..]);
        match byte {
            b'<' => angle_depth += 1,
            b'>' => angle_depth -= 1,
            b'(' if angle_depth == 0
                && matches!(before, Some(b' ' | b'*' | b'&'))
                && !is_in_result(after) =>
            {
                return index;
            }
            _ => {}
        }
    }
    0
}

fn note(access: Access, comment: Option<&Comment>) -> Vec<Span> {
    vec![Span::plain(notes([restriction(access), Some(&comment_text(comment))]))]
}
