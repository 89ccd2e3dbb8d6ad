//! Reads all that one node says of itself.

use std::fmt;

use cxxray_model::{NodeId, paths};

use super::{failure, holds_children, parse_id};
use crate::dump::cursor::{Cursor, Raw, Step, Stop};
use crate::dump::{LoadError, MAX_NODE_BYTES};

const MAX_VALUE_DEPTH: usize = 64;

/// All that a node says of itself, beyond its kind and name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// Its type, as the dump spells it.
    pub ty: Option<String>,
    /// Its type without the outermost aliases, if that differs.
    pub desugared_type: Option<String>,
    /// Its first and last token. Inside a macro, that is where the macro was used.
    pub range: Option<[Position; 2]>,
    /// Where its first token is written, if it comes from a macro.
    pub spelling: Option<Position>,
    /// Everything else, under clang's names and in its order.
    pub attributes: Vec<Attribute>,
}

/// A token in a source file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The file's path.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
    /// The offset in bytes, from 0.
    pub offset: u32,
    /// The length of the token in bytes.
    pub length: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// One fact about a node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// Clang's key. A nested one is a path, such as `bases[0].access`.
    pub name: String,
    /// The value as text.
    pub value: String,
    /// The declaration that it refers to, which [`Node::resolve`](crate::ast::Node::resolve) finds.
    pub target: Option<NodeId>,
}

impl Details {
    /// The value of an attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.name == name).map(|it| it.value.as_str())
    }

    /// The one or two facts that say most about the node, such as its operator or its value.
    pub fn gist(&self) -> String {
        const TELLING: [&str; 10] = [
            "opcode", "value", "castKind", "access", "text", "argType", "anyInit", "baseInit", "decl",
            "tagUsed",
        ];
        let telling = TELLING.iter().filter_map(|name| self.attribute(name));
        telling.map(str::trim).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn operator(&self) -> Option<&str> {
        self.attribute("opcode")
    }

    pub(crate) fn value(&self) -> Option<&str> {
        self.attribute("value")
    }

    pub(crate) fn conversion(&self) -> Option<&str> {
        self.attribute("castKind")
    }

    /// The declaration that an expression names.
    pub(crate) fn referenced(&self) -> Option<NodeId> {
        let is_reference = |it: &&Attribute| matches!(&*it.name, "referencedDecl" | "referencedMemberDecl");
        self.attributes.iter().find(is_reference)?.target
    }
}

/// Reads the node that starts `bytes`, at `offset` of a dump, where `file` and `line` are in force.
///
/// The result is `None` if more bytes are needed.
pub(crate) fn read_details(
    bytes: &[u8],
    offset: u64,
    file: &str,
    line: u32,
) -> Result<Option<Details>, LoadError> {
    let mut cursor = Cursor { bytes, position: 0 };
    let in_force = Position { file: file.to_owned(), line, ..Position::default() };
    let mut reader = DetailReader { details: Details::default(), in_force };
    match reader.node(&mut cursor) {
        Ok(()) => Ok(Some(reader.details)),
        Err(Stop::Incomplete) if bytes.len() <= MAX_NODE_BYTES => Ok(None),
        Err(stop) => Err(failure(stop, offset + cursor.position as u64, &bytes[cursor.position..])),
    }
}

enum Value<'a> {
    Scalar(Raw<'a>),
    List(Vec<Self>),
    Object(Vec<(&'a [u8], Self)>),
}

impl<'a> Value<'a> {
    fn read(cursor: &mut Cursor<'a>, depth: usize) -> Step<Self> {
        if depth > MAX_VALUE_DEPTH {
            return Err(Stop::OverLimit("64 levels of nesting in one attribute"));
        }
        if cursor.eat(b'[')? {
            let mut items = Vec::new();
            while cursor.has_element()? {
                items.push(Self::read(cursor, depth + 1)?);
            }
            return Ok(Self::List(items));
        }
        if cursor.peek()? != b'{' {
            return cursor.scalar().map(Self::Scalar);
        }
        let mut entries = Vec::new();
        cursor.object(|cursor, key| Self::read(cursor, depth + 1).map(|value| entries.push((key, value))))?;
        Ok(Self::Object(entries))
    }

    fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(entries) = self else { return None };
        entries.iter().find(|(name, _)| *name == key.as_bytes()).map(|(_, value)| value)
    }

    fn raw(&self, key: &str) -> Option<Raw<'a>> {
        match self.get(key)? {
            Self::Scalar(raw) => Some(*raw),
            _ => None,
        }
    }

    fn text(&self, key: &str) -> Option<String> {
        Some(self.raw(key)?.text().into_owned())
    }

    fn number(&self, key: &str) -> Option<u32> {
        self.raw(key)?.text().parse().ok()
    }
}

struct DetailReader {
    details: Details,
    in_force: Position,
}

impl DetailReader {
    fn node(&mut self, cursor: &mut Cursor) -> Step<()> {
        cursor.expect(b'{', "a node")?;
        while let Some(key) = cursor.key()?.filter(|key| !holds_children(key)) {
            let value = Value::read(cursor, 0)?;
            match key {
                b"id" | b"kind" | b"name" => {}
                b"loc" => _ = self.location(&value),
                b"range" => {
                    let [begin, end] = ["begin", "end"].map(|key| value.get(key).map(|it| self.location(it)));
                    let ((spelling, begin), (_, end)) = (begin.unwrap_or_default(), end.unwrap_or_default());
                    self.details.spelling = spelling;
                    self.details.range = begin.map(|begin| [begin.clone(), end.unwrap_or(begin)]);
                }
                b"type" => {
                    self.details.ty = value.text("qualType");
                    self.details.desugared_type =
                        value.text("desugaredQualType").filter(|it| Some(it) != self.details.ty.as_ref());
                    value.get("typeAliasDeclId").inspect(|id| self.flatten("typeAliasDeclId".to_owned(), id));
                }
                _ => self.flatten(String::from_utf8_lossy(key).into_owned(), &value),
            }
        }
        Ok(())
    }

    /// Where a token from a macro is written, and where any token is used.
    fn location(&mut self, value: &Value) -> (Option<Position>, Option<Position>) {
        let spelling = value.get("spellingLoc").and_then(|it| self.position(it));
        (spelling, self.position(value.get("expansionLoc").unwrap_or(value)))
    }

    fn position(&mut self, value: &Value) -> Option<Position> {
        if let Some(file) = value.text("file") {
            self.in_force.file = paths::normalize(&file);
        }
        self.in_force.line = value.number("line").unwrap_or(self.in_force.line);
        Some(Position {
            column: value.number("col")?,
            offset: value.number("offset")?,
            length: value.number("tokLen").unwrap_or(0),
            ..self.in_force.clone()
        })
    }

    fn flatten(&mut self, name: String, value: &Value) {
        let (value, target) = match value {
            Value::Scalar(raw) => {
                let is_id = name.ends_with("Id") || name.ends_with("Decl") || name.ends_with("Pattern");
                (raw.text().into_owned(), parse_id(*raw).filter(|_| is_id))
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.flatten(format!("{name}[{index}]"), item);
                }
                return;
            }
            Value::Object(_) if let Some(id) = value.raw("id") => {
                let words = [value.text("kind"), value.text("name")];
                let words: Vec<String> =
                    words.into_iter().flatten().filter(|word| !word.is_empty()).collect();
                (if words.is_empty() { id.text().into_owned() } else { words.join(" ") }, parse_id(id))
            }
            Value::Object(_) if let Some(ty) = value.text("qualType") => {
                (ty, value.raw("typeAliasDeclId").and_then(parse_id))
            }
            Value::Object(entries) => return self.flatten_object(name, entries),
        };
        self.details.attributes.push(Attribute { name, value, target });
    }

    /// A class has dozens of flags, which read best as one list.
    fn flatten_object(&mut self, name: String, entries: &[(&[u8], Value)]) {
        let is_flag = |value: &Value| matches!(value, Value::Scalar(raw) if raw.bytes() == b"true");
        let flags = entries.iter().filter(|it| is_flag(&it.1)).map(|it| String::from_utf8_lossy(it.0));
        let value = flags.collect::<Vec<_>>().join(", ");
        if !value.is_empty() {
            self.details.attributes.push(Attribute { name: name.clone(), value, target: None });
        }
        for (key, value) in entries.iter().filter(|it| !is_flag(&it.1)) {
            self.flatten(format!("{name}.{}", String::from_utf8_lossy(key)), value);
        }
    }
}
