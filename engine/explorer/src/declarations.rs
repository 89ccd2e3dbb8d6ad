//! What a record declares besides its data.

use cxxray_model::{Access, Comment, Decl, Method, MethodKind, RecordId, Scope, StaticMember};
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
        let sections = [
            section("Functions", &definition.methods, method_entry),
            section("Static members", &definition.statics, |member| self.static_entry(record, member)),
            section("Nested types", nested, |decl| self.nested_entry(record, decl)),
        ];
        Ok(sections.into_iter().flatten().collect())
    }

    fn static_entry(&self, owner: RecordId, member: &StaticMember) -> Entry {
        let mut code = vec![Span::plain(format!("{}: ", member.name))];
        code.extend(self.spell(member.ty, Scope::Record(owner)));
        Entry { code, note: note(member.access, member.comment.as_ref()) }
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
        Entry { code, note: note(header.access, header.comment.as_ref()) }
    }
}

fn method_entry(method: &Method) -> Entry {
    let prefix = match method.kind {
        MethodKind::Static => "static ",
        _ if method.is_marked_virtual => "virtual ",
        _ => "",
    };
    let suffix = match (method.is_pure, method.is_deleted) {
        (true, _) => " = 0",
        (_, true) => " = delete",
        _ => "",
    };
    let code = format!("{prefix}{}{suffix}", signature(method));
    Entry { code: vec![Span::plain(code)], note: note(method.access, method.comment.as_ref()) }
}

/// A member function's result, name and parameters, much as its header has them.
pub(crate) fn signature(method: &Method) -> String {
    let (result, parameters) = method.signature.split_at(parameters_start(&method.signature));
    let has_result = matches!(method.kind, MethodKind::Instance | MethodKind::Static);
    format!("{}{}{parameters}", if has_result { result } else { "" }, method.name)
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
