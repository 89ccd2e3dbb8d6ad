//! JSON, as `docs/reference/formats.md` specifies it.

use std::borrow::Cow;

use super::catalog::Catalog;
use super::nested::{self, Syntax};
use super::output::{Output, Written};
use super::scanner::Scanner;
use super::statement::{
    Action, Declaration, Declared, Document, EXPECTED_STORAGE, Fault, Form, Literal, STORAGES, Statement,
};
use crate::facts::{CATALOG_WORD, MAX_SAFE_INTEGER, NESTED_VERSION};
use crate::objects::{Node, Problem, Target, Value, generated_storage, strings};
use crate::schema::{Kind, named};

pub(super) fn write(out: &mut Output) -> Written {
    let entries = out.entries();
    out.push(&format!("{{\n  \"cxxray\": {NESTED_VERSION},\n  \"objects\": ["));
    for (index, (id, name)) in entries.iter().enumerate() {
        Json::separate(out, index == 0, Some(2));
        out.object(*id, |out, node| {
            out.push("{");
            let heading = [
                ("name", &**name),
                ("storage", nested::storage_word(out, *id)),
                ("type", &node.dictionary.type_name(node.ty)),
            ];
            for (label, text) in heading {
                Json::label(out, label);
                quote(out, text);
                out.push(", ");
            }
            Json::label(out, "value");
            nested::value::<Json>(out, node, 2)?;
            out.push("}");
            Ok(())
        })?;
    }
    out.text.extend([if entries.is_empty() { "" } else { "\n  " }, "],\n  \"", CATALOG_WORD, "\": ["]);
    let catalog = out.catalog();
    for (index, entry) in catalog.iter().enumerate() {
        Json::separate(out, index == 0, Some(2));
        quote(out, entry);
    }
    out.push(if catalog.is_empty() { "]\n}\n" } else { "\n  ]\n}\n" });
    Ok(())
}

fn quote(out: &mut Output, text: &str) {
    out.push(&serde_json::to_string(text).expect("any text is a JSON string"));
}

struct Json;

impl Syntax for Json {
    fn separate(out: &mut Output, is_first: bool, depth: Option<usize>) {
        out.push(if is_first { "" } else { "," });
        match depth {
            Some(depth) => Self::finish(out, depth),
            None => out.push(if is_first { "" } else { " " }),
        }
    }

    fn finish(out: &mut Output, depth: usize) {
        out.push("\n");
        out.text.extend(std::iter::repeat_n("  ", depth));
    }

    fn label(out: &mut Output, label: &str) {
        // A label is made of C++ names, which need no escapes.
        out.text.extend(["\"", label, "\": "]);
    }

    fn leaf(out: &mut Output, node: Node) {
        match node.value {
            Value::Bytes(bytes) | Value::Pointer(Target::Text(bytes)) => match str::from_utf8(bytes) {
                Ok(text) => quote(out, text),
                Err(_) => Self::bytes(out, bytes),
            },
            Value::Pointer(Target::Null) => out.push("null"),
            Value::Pointer(Target::Object(address)) => {
                out.text.extend(["{\"$ref\": \"", &out.objects.address_path(address), "\"}"]);
            }
            _ => {
                let start = out.text.len();
                node.write_scalar(&mut out.text);
                if !is_bare(node, &out.text[start..]) {
                    out.text.insert(start, '"');
                    out.push("\"");
                }
            }
        }
    }

    fn bytes(out: &mut Output, bytes: &[u8]) {
        out.push("{\"$bytes\": \"");
        strings::hex(bytes, &mut out.text);
        out.push("\"}");
    }

    fn alternative(out: &mut Output, index: u64) -> &'static str {
        out.push(&format!("{{\"$index\": {index}, \"$value\": "));
        "}"
    }
}

/// Whether a scalar's text is a JSON value that any reader keeps exact.
fn is_bare(node: Node, text: &str) -> bool {
    match *node.value {
        Value::Float(value) => value.is_finite(),
        Value::Integer(_) if *node.kind() == Kind::Bool => true,
        Value::Integer(_) => {
            text.parse::<i128>().is_ok_and(|value| value.unsigned_abs() <= MAX_SAFE_INTEGER.into())
        }
        _ => false,
    }
}

pub(super) fn parse(text: &[u8]) -> Result<Document<'_>, Fault> {
    let mut scanner = Scanner::new(text);
    let mut root = literal(&mut scanner)?;
    if scanner.peek().is_some() {
        return Err(scanner.expected("the end of the file"));
    }
    let version = field(&mut root, "cxxray", "objects that cxxray wrote, with `\"cxxray\": 2`")?;
    if !matches!(&version.form, Form::Scalar(text) if text.parse().is_ok_and(|it| (1..=NESTED_VERSION).contains(&it)))
    {
        return Err(Fault::new(version.at, Problem::Expected("version 1 or 2 of the format")));
    }
    let objects = field(&mut root, "objects", "`\"objects\"`")?;
    let Form::List(objects) = objects.form else {
        return Err(Fault::new(objects.at, Problem::Expected("a list")));
    };
    let mut document = Document::default();
    if let Ok(Literal { at, form }) = field(&mut root, CATALOG_WORD, "") {
        let Form::List(entries) = form else { return Err(Fault::new(at, Problem::Expected("a list"))) };
        let entries: Vec<String> = entries.into_iter().map(string_of).collect::<Result<_, _>>()?;
        document.catalogs.push((0..usize::MAX, Catalog::parse(entries.join("\n").as_bytes(), at)?));
    }
    for mut object in objects {
        let at = object.at;
        let key: Cow<str> = string_of(field(&mut object, "name", "a `\"name\"`")?)?.into();
        let storage = string_of(field(&mut object, "storage", "a `\"storage\"`")?)?;
        let storage = named(&STORAGES, &storage).ok_or(Fault::new(at, EXPECTED_STORAGE))?;
        let type_name = string_of(field(&mut object, "type", "a `\"type\"`")?)?.into();
        let name = generated_storage(&key).is_none().then(|| key.clone());
        let action = Action::Assign { value: field(&mut object, "value", "a `\"value\"`")?, units: None };
        document.statements.push(Statement { at, path: key.clone(), action });
        document
            .declarations
            .push(Declaration { at, subject: Declared::Object { key, name, type_name, storage } });
    }
    Ok(document)
}

fn field<'t>(object: &mut Literal<'t>, label: &str, what: &'static str) -> Result<Literal<'t>, Fault> {
    if let Form::Members(members) = &mut object.form
        && let Some(index) = members.iter().rposition(|member| member.0 == label)
    {
        return Ok(members.remove(index).1);
    }
    Err(Fault::new(object.at, Problem::Expected(what)))
}

fn string_of(literal: Literal) -> Result<String, Fault> {
    let text = if let Form::Text(bytes) = literal.form { String::from_utf8(bytes).ok() } else { None };
    text.ok_or(Fault::new(literal.at, Problem::Expected("a string")))
}

/// Control characters and bytes that are not UTF-8 stand for themselves.
fn string(scanner: &mut Scanner) -> Result<Vec<u8>, Fault> {
    scanner.peek();
    let fault = scanner.expected("a string with JSON's escapes");
    let quoted = scanner.quoted()?;
    let is_printable = |byte: &u8| (b' '..=b'~').contains(byte);
    let mut bytes = Vec::new();
    for run in quoted[1..quoted.len() - 1].chunk_by(|left, right| is_printable(left) == is_printable(right)) {
        if !run.contains(&b'\\') {
            bytes.extend(run);
            continue;
        }
        let Ok(text) = serde_json::from_slice::<String>(&[b"\"", run, b"\""].concat()) else {
            return Err(fault);
        };
        bytes.extend(text.bytes());
    }
    Ok(bytes)
}

fn literal<'t>(scanner: &mut Scanner<'t>) -> Result<Literal<'t>, Fault> {
    let (first, at) = (scanner.peek(), scanner.at);
    let form = match first {
        Some(b'"') => Form::Text(string(scanner)?),
        Some(b'\'') => Form::Character(scanner.character()?),
        _ if scanner.eat(b'[') => Form::List(scanner.items((Some(b','), b']', "`,` or `]`"), literal)?),
        _ if scanner.eat(b'{') => {
            Form::Members(scanner.items((Some(b','), b'}', "`,` or `}`"), |scanner| {
                let label = String::from_utf8_lossy(&string(scanner)?).into_owned();
                scanner.expect(b':', "`:`")?;
                Ok((label.into(), literal(scanner)?))
            })?)
        }
        _ => match scanner.scalar()? {
            "null" => Form::Null,
            word => Form::Scalar(word.into()),
        },
    };
    special(Literal { at, form })
}

/// Gives `$ref`, `$bytes` and `$index` their meanings.
fn special(mut object: Literal) -> Result<Literal, Fault> {
    let at = object.at;
    let expected = |what| Fault::new(at, Problem::Expected(what));
    let form = if !matches!(&object.form, Form::Members(members) if members.iter().any(|it| it.0.starts_with('$')))
    {
        return Ok(object);
    } else if let Ok(path) = field(&mut object, "$ref", "") {
        Form::Pointer(string_of(path)?.into(), 0)
    } else if let Ok(digits) = field(&mut object, "$bytes", "") {
        Form::Bytes(
            strings::unhex(string_of(digits)?.as_bytes()).ok_or(expected("pairs of hexadecimal digits"))?,
        )
    } else if let Ok(Literal { form: Form::Scalar(index), .. }) = field(&mut object, "$index", "") {
        let value = field(&mut object, "$value", "a `\"$value\"`")?;
        Form::Alternative(
            index.parse().map_err(|_| expected("the index of an alternative"))?,
            Box::new(value),
        )
    } else {
        return Ok(object);
    };
    Ok(Literal { at, form })
}
