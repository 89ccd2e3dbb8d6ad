//! Reading a catalog.

use super::{Catalog, Definition, Number, Part, Shape};
use crate::formats::scanner::Scanner;
use crate::formats::statement::Fault;
use crate::objects::Problem;
use crate::schema::name_key;

impl Catalog {
    /// `at` is where the file has it.
    pub(in crate::formats) fn parse(text: &[u8], at: usize) -> Result<Self, Fault> {
        let (mut scanner, mut catalog) = (Scanner::new(text), Self::default());
        while scanner.peek().is_some() {
            catalog
                .entry(&mut scanner)
                .map_err(|fault| Fault::new(at, Problem::Catalog(fault.problem.into())))?;
        }
        Ok(catalog)
    }

    fn entry(&mut self, scanner: &mut Scanner) -> Result<(), Fault> {
        let expected = scanner.expected("class, union, enum, type or object");
        let word = scanner.name("")?;
        if word == "object" {
            let part = part(scanner)?;
            self.objects.entry(part.name.clone()).or_insert(part);
            return Ok(());
        }
        let name = text(scanner)?;
        let definition = match word {
            "type" => {
                scanner.expect(b':', "`:`")?;
                self.declared.insert(name_key(&name), shape(scanner)?);
                return Ok(());
            }
            "class" | "union" => {
                Definition::Record { is_union: word == "union", parts: body(scanner, part)? }
            }
            "enum" => {
                scanner.expect(b':', "`:`")?;
                let number =
                    number(scanner.name("an integer type")?).filter(|it| !matches!(it, Number::Float(_)));
                Definition::Enum {
                    number: number.ok_or_else(|| scanner.expected("an integer type"))?,
                    enumerators: body(scanner, enumerator)?,
                }
            }
            _ => return Err(expected),
        };
        self.declared.entry(name_key(&name)).or_insert_with(|| Shape::Named(name.clone()));
        self.definitions.insert(name, definition).map_or(Ok(()), |_| Err(scanner.expected("each type once")))
    }
}

fn text(scanner: &mut Scanner) -> Result<String, Fault> {
    Ok(String::from_utf8_lossy(&scanner.string()?).into_owned())
}

fn body<T>(scanner: &mut Scanner, item: fn(&mut Scanner) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
    scanner.expect(b'{', "`{`")?;
    scanner.items((Some(b';'), b'}', "`;` or `}`"), item)
}

fn is_name(name: &str) -> bool {
    let is_plain =
        !name.split("::").any(|word| word.starts_with(':') || word.ends_with(':')) && !name.ends_with(':');
    is_plain && !name.starts_with(|first: char| first.is_ascii_digit())
}

fn enumerator(scanner: &mut Scanner) -> Result<(String, i128), Fault> {
    let name = Some(scanner.name("an enumerator")?).filter(|name| is_name(name));
    let name = name.ok_or_else(|| scanner.expected("an enumerator"))?.to_owned();
    scanner.expect(b'=', "`=`")?;
    Ok((name, scanner.scalar()?.parse().map_err(|_| scanner.expected("a whole number"))?))
}

fn part(scanner: &mut Scanner) -> Result<Part, Fault> {
    let name = scanner.name("a name")?.strip_suffix(':').filter(|name| is_name(name));
    let name = name.ok_or_else(|| scanner.expected("a name, `:` and a space"))?;
    let mut part = Part::of(name, shape(scanner)?);
    for (word, clause) in [(b"in ", &mut part.units), (b"of ", &mut part.owner)] {
        if scanner.ahead().starts_with(word) {
            scanner.name("")?;
            *clause = text(scanner)?;
        }
    }
    Ok(part)
}

fn number(word: &str) -> Option<Number> {
    let integers =
        [1, 2, 4, 8, 16].into_iter().flat_map(|bytes| [Number::Signed(bytes), Number::Unsigned(bytes)]);
    let mut all = integers.chain([4, 8, 16].map(Number::Float)).chain([Number::Bool]);
    all.find(|number| number.to_string() == word)
}

fn shape(scanner: &mut Scanner) -> Result<Shape, Fault> {
    if scanner.peek() == Some(b'"') {
        return text(scanner).map(Shape::Named);
    }
    let wrong = scanner.expected("a kind of type with its arguments");
    let word = scanner.name("a kind of type")?;
    let (mut counts, mut shapes) = (Vec::new(), Vec::new());
    if scanner.eat(b'(') {
        scanner.items((Some(b','), b')', "`,` or `)`"), |scanner| match scanner.peek() {
            Some(b'0'..=b'9') if shapes.is_empty() => scanner.count().map(|count| counts.push(count)),
            _ => shape(scanner).map(|shape| shapes.push(shape)),
        })?;
    }
    let count = shapes.len();
    let mut next = || Box::new(shapes.remove(0));
    Ok(match (word, &counts[..], count) {
        ("opaque", [], 0) => Shape::Opaque,
        ("string", [], 0) => Shape::String,
        ("iterator", [], 0) => Shape::Iterator,
        ("pointer", [], 1) => Shape::Pointer(next()),
        ("array", &[length], 1) => Shape::Array(length, next()),
        ("list", [], 1) => Shape::List(next()),
        ("set", [], 1) => Shape::Set(next()),
        ("map", [], 2) => Shape::Map(Box::new(Shape::pair(*next(), *next()))),
        ("pair", [], 2) => Shape::pair(*next(), *next()),
        ("optional", [], 1) => Shape::Optional(next()),
        ("maybe", [], 1) => Shape::Maybe(next()),
        ("bytes", &[size], 1) => Shape::Bytes(size, next()),
        ("ticks", &[above @ 1..=u64::MAX, below @ 1..=u64::MAX], 1) => Shape::Ticks([above, below], next()),
        ("variant", [], 1..) => Shape::Variant(shapes),
        ("tuple", [], _) => Shape::Tuple(shapes),
        (_, [], 0) => Shape::Number(number(word).ok_or(wrong)?),
        _ => return Err(wrong),
    })
}
