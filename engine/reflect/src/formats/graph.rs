//! The object graph, which `docs/reference/formats.md` specifies.

use super::catalog::Catalog;
use super::nested::{self, Syntax};
use super::output::{Output, Written};
use super::scanner::Scanner;
use super::statement::{
    Action, Declaration, Declared, Document, EXPECTED_STORAGE, Fault, Form, Literal, STORAGES, Statement,
};
use crate::facts::{CATALOG_WORD, GRAPH_MAGIC, NESTED_VERSION};
use crate::objects::{Node, ObjectId, generated_storage};
use crate::schema::named;

pub(super) fn write(out: &mut Output) -> Written {
    out.push(&format!("{GRAPH_MAGIC} {NESTED_VERSION}\n"));
    for (id, name) in out.entries() {
        out.object(*id, |out, node| {
            number(out, *id);
            let storage = nested::storage_word(out, *id);
            out.text.extend([" ", storage, " "]);
            if generated_storage(name).is_none() {
                out.text.extend([name, " "]);
            }
            out.text.extend(["(", &node.dictionary.type_name(node.ty), ") "]);
            nested::value::<Graph>(out, node, 0)
        })?;
        out.push("\n");
    }
    out.catalog().iter().for_each(|entry| out.text.extend([CATALOG_WORD, " ", entry, "\n"]));
    out.push("end\n");
    Ok(())
}

fn number(out: &mut Output, id: ObjectId) {
    out.push("#");
    out.number(out.objects.roster().rank(id).map_or(0, |rank| rank as u64 + 1));
}

struct Graph;

impl Syntax for Graph {
    fn separate(out: &mut Output, is_first: bool, _: Option<usize>) {
        out.push(if is_first { "" } else { " " });
    }

    fn finish(_: &mut Output, _: usize) {}

    fn label(out: &mut Output, label: &str) {
        out.text.extend([label, "="]);
    }

    fn leaf(out: &mut Output, node: Node) {
        out.leaf(node, |out, address| number(out, address.place.object));
    }

    fn bytes(out: &mut Output, bytes: &[u8]) {
        out.bytes(bytes);
    }

    fn alternative(out: &mut Output, index: u64) -> &'static str {
        out.push(&format!("<{index}>"));
        ""
    }
}

pub(super) fn parse(text: &[u8]) -> Result<Document<'_>, Fault> {
    let mut scanner = Scanner::new(text);
    scanner.peek();
    scanner.take(GRAPH_MAGIC.len())?;
    let is_joined = scanner.rest().first().is_some_and(u8::is_ascii_digit);
    scanner.peek();
    let fault = scanner.expected("version 1 or 2 of the format");
    if is_joined || !(1..=NESTED_VERSION.into()).contains(&scanner.count()?) {
        return Err(fault);
    }
    let mut document = Document::default();
    while scanner.peek() == Some(b'#') {
        object(&mut scanner, &mut document)?;
    }
    let (at, mut entries) = (scanner.at, Vec::new());
    while let Some(rest) = scanner.ahead().strip_prefix(CATALOG_WORD.as_bytes()) {
        let entry = rest.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        entries.extend(entry);
        scanner.at = text.len() - rest.len() + entry.len();
    }
    if !entries.is_empty() {
        document.catalogs.push((0..usize::MAX, Catalog::parse(&entries, at)?));
    }
    scanner.peek();
    let fault = scanner.expected("an object's number, or `end` as the last word");
    if scanner.name("").is_ok_and(|word| word == "end") && scanner.peek().is_none() {
        Ok(document)
    } else {
        Err(fault)
    }
}

fn object<'t>(scanner: &mut Scanner<'t>, document: &mut Document<'t>) -> Result<(), Fault> {
    let (at, key) = (scanner.at, scanner.path("an object's number")?);
    let fault = Fault::new(scanner.at + 1, EXPECTED_STORAGE);
    let storage = scanner.name("").ok().and_then(|word| named(&STORAGES, word)).ok_or(fault)?;
    let name = if scanner.peek() == Some(b'(') { None } else { Some(scanner.name("a name or `(`")?.into()) };
    scanner.expect(b'(', "a type in parentheses")?;
    let mut depth = 1;
    let closes = |byte: &u8| {
        depth += i64::from(*byte == b'(') - i64::from(*byte == b')');
        depth == 0 || *byte == b'\n'
    };
    let type_name = scanner.take(scanner.rest().iter().position(closes).unwrap_or(0))?.into();
    scanner.expect(b')', "`)`")?;
    document
        .declarations
        .push(Declaration { at, subject: Declared::Object { key: key.into(), name, type_name, storage } });
    let action = Action::Assign { value: literal(scanner)?, units: None };
    document.statements.push(Statement { at, path: key.into(), action });
    Ok(())
}

fn literal<'t>(scanner: &mut Scanner<'t>) -> Result<Literal<'t>, Fault> {
    let (first, at) = (scanner.peek(), scanner.at);
    let form = match first {
        Some(b'"') => Form::Text(scanner.string()?),
        Some(b'\'') => Form::Character(scanner.character()?),
        Some(b'#') => Form::Pointer(scanner.path("an object's number")?.into(), 0),
        _ if scanner.eat(b'[') => Form::List(scanner.items((None, b']', ""), literal)?),
        _ if scanner.eat(b'{') => Form::Members(scanner.items((None, b'}', ""), |scanner| {
            let label = scanner.name("a member or `}`")?;
            scanner.expect(b'=', "`=`")?;
            Ok((label.into(), literal(scanner)?))
        })?),
        _ if scanner.eat(b'<') => {
            let index = scanner.count()?;
            scanner.expect(b'>', "`>`")?;
            Form::Alternative(index, Box::new(scanner.nested(literal)?))
        }
        _ => match scanner.scalar()? {
            "bytes" if scanner.rest().starts_with(b"(") => scanner.bytes()?,
            word => Form::Scalar(word.into()),
        },
    };
    Ok(Literal { at, form })
}
